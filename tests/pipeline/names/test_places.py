import pytest

from pipeline.names.places import country_of_url, find_country, find_places, locate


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


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Die Liberalen tagen im Sommer.", "de"),
        ("Врачи выписали Александра.", "ru"),
        ("Le maire reçoit François.", "fr"),
    ],
)
def test_a_word_that_begins_like_a_place_is_none(text, language):
    assert find_places(text, language) == []


@pytest.mark.parametrize(
    ("text", "language", "country"),
    [
        ("Sheep graze in Oberwiesenbach, Austria, on Monday.", "en", "AT"),
        ("Cattle cross a road in Dry Gulch, Texas", "en", "US"),
        ("Dancers gather in the Portuguese village of Vale Seco.", "en", "PT"),
        ("Runners rest during the Berlin Marathon.", "en", "DE"),
        ("Fans cheer a win over Canada in Melbourne.", "en", "AU"),
        ("Ana Ruiz of Spain serves to a French rival.", "en", None),
        ("В России выпал снег.", "ru", "RU"),
    ],
)
def test_finds_the_country_where_it_happens(text, language, country):
    assert find_country(text, language) == country
