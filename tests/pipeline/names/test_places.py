import pytest

from pipeline.names.places import country_of_url, find_places, locate


@pytest.mark.parametrize(
    ("text", "language", "country"),
    [
        ("A storm tore off roofs in Paris, Texas.", "en", "US"),
        ("A storm tore off roofs in Paris.", "en", "FR"),
        ("Voters queue in Tbilisi as Georgia picks a parliament.", "en", "GE"),
        ("Voters queue in Atlanta as Georgia picks a governor.", "en", "US"),
        ("floods close schools in ohio", "en", "US"),
        ("Die ÖVP verliert die Wahl in Graz.", "de-AT", "AT"),
        ("В Москве открылась новая станция метро.", "ru", "RU"),
        ("東京で強い地震があった。", "ja", "JP"),
    ],
)
def test_locates_the_news(text, language, country):
    assert locate("", text, language)[country] > 0.5


def test_relations_between_countries_belong_to_neither():
    assert max(locate("Canada and Mexico sign a trade deal", "", "en").values()) < 0.5


def test_the_outlet_alone_is_no_clue():
    assert locate("Reading helps children sleep", "", "en", "GB") == {}


def test_a_surname_is_no_place():
    assert find_places("Michael Jordan scored. Jordan then left.", "en") == []


@pytest.mark.parametrize(
    ("url", "country"),
    [
        ("https://a.example.co.uk/x", "GB"),
        ("http://example.at", "AT"),
        ("http://example.io", ""),
        ("http://[", ""),
    ],
)
def test_country_of_url(url, country):
    assert country_of_url(url) == country
