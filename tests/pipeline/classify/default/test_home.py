import pytest

from pipeline.classify.records import Sample
from pipeline.classify.taxonomy import SECTION, make_section_task
from pipeline.classify.training import train
from tests.pipeline.classify.samples import HEADLINES, edit_categories, predict_labels

HEADLINES_BY_COUNTRY = {
    "us": HEADLINES["us"],
    "gb": "Leeds council votes to close four libraries after a row over cuts",
    "jp": "Strong earthquake damages homes in Hokkaido, and police search for the missing",
    "at": "Der Gemeinderat in Graz wählt nach langem Streit eine neue Bürgermeisterin",
}
PLACELESS = "Police arrest a man after a fight outside the town hall"


@pytest.mark.parametrize("home", HEADLINES_BY_COUNTRY)
def test_only_news_from_the_sites_country_is_at_home(encoders, home):
    model = train(make_section_task(home.upper(), "en"), encoders)
    expected = [home if country == home else "world" for country in HEADLINES_BY_COUNTRY]
    assert predict_labels(model, HEADLINES_BY_COUNTRY.values(), "title") == expected
    assert predict_labels(model, [HEADLINES["sports"]], "title") == ["sports"]


@pytest.mark.parametrize(("country", "label"), [("GB", "gb"), ("US", "world"), ("AU", "world")])
def test_the_outlets_country_decides_where_no_place_is_named(encoders, country, label):
    sample = Sample(title=PLACELESS, url="https://courier.example.co.uk/local/fight")
    assert train(make_section_task(country, "en"), encoders).predict([sample])[0].label == label


def test_a_language_folder_is_not_the_home_section(encoders):
    model = train(make_section_task("DE", "de"), encoders)
    urls = "https://courier.example/de/a", "https://courier.example/a"
    in_folder, plain = model.predict([Sample(title=PLACELESS, url=url) for url in urls])
    assert in_folder.probabilities == pytest.approx(plain.probabilities)


@pytest.mark.parametrize(("dropped", "kept"), [("us", "world"), ("world", "us")])
def test_general_news_goes_to_whichever_section_is_left(encoders, dropped, kept):
    model = train(edit_categories(SECTION, without=[dropped]), encoders)
    assert predict_labels(model, [HEADLINES["us"], HEADLINES["world"]], "title") == [kept, kept]
