import pytest

from pipeline.classify.default.multilingual import choose_language
from pipeline.classify.records import LabelledSample, Sample
from pipeline.classify.taxonomy import EVENT, GENRE, SECTION, SETTING
from pipeline.classify.training import train
from pipeline.defaults import MULTILINGUAL_MODEL, TEXT_MODEL
from pipeline.encoders import Encoders
from tests.pipeline.classify.samples import HEADLINES, predict_labels

GERMAN = "Der Torwart hält zwei Elfmeter und bringt seinen Verein ins Pokalfinale"
SWAHILI = "Wakulima wa kijiji hicho wamesema kwamba mvua kubwa imeharibu mazao yao na barabara nyingi"


def test_every_task_reads_other_languages(encoders):
    titles = [GERMAN, "天文学者が遠い惑星で水蒸気を発見した", HEADLINES["finance"]]
    assert predict_labels(train(SECTION, encoders), titles, "title") == ["sports", "scitech", "finance"]
    caption = "Наводнение затопило десятки домов после урагана."
    assert predict_labels(train(EVENT, encoders), [caption]) == ["disaster"]
    title = "Horóscopo de hoy: lo que los astros le deparan a cada signo"
    assert predict_labels(train(GENRE, encoders), [title], "title") == ["filler"]


def test_english_labels_teach_other_languages(encoders):
    labelled = [LabelledSample(Sample(title), label) for label, title in HEADLINES.items()]
    model = train(SECTION, encoders, labelled, use_prior=False)
    titles = [GERMAN, "Астрономы обнаружили водяной пар у далёкой планеты"]
    assert predict_labels(model, titles, "title") == ["sports", "scitech"]


def test_english_never_needs_the_multilingual_encoder(encoders, monkeypatch):
    monkeypatch.setattr(Encoders, "multilingual", property(lambda _: pytest.fail("It was used.")))
    labelled = [LabelledSample(Sample(title), label) for label, title in HEADLINES.items()]
    titles = "Kimi Raikkonen tests Alfa Romeo", "Giorgia Meloni visits Lampedusa", "3-1", HEADLINES["sports"]
    assert predict_labels(train(SECTION, encoders, labelled), titles, "title")[-1] == "sports"


@pytest.mark.parametrize(
    ("headline", "language"),
    [
        ("Nestlé profits fall", "en"),
        ("Erdoğan meets Orbán", "en"),
        ("Rio de Janeiro carnival opens", "en"),
        ("Real Madrid 3-1 Atlético de Madrid", "en"),
        ("MET GALA 2024", "en"),
        ("Zwei Tote bei Unfall in Köln", "de"),
        ("Le gouvernement recule sur les retraites", "fr"),
        ("Cumhurbaşkanı Yarın Açıklama Yapacağını Söyledi", "tr"),
        ("東京で地震が起きた", "ja"),
    ],
)
def test_names_do_not_make_a_headline_foreign(headline, language):
    assert choose_language(headline, "") == language


@pytest.mark.parametrize("task", [SECTION, GENRE, EVENT, SETTING], ids=lambda task: task.id)
def test_a_language_that_is_not_covered_is_not_sure(encoders, task):
    [prediction] = train(task, encoders).predict_groups([[Sample(SWAHILI)] * 5])
    assert prediction.confidence < 0.5


def test_markup_decides_in_any_language(encoders):
    [prediction] = train(GENRE, encoders).predict([Sample(SWAHILI, genre_hints=("OpinionNewsArticle",))])
    assert prediction.confidence > 0.9


@pytest.mark.parametrize(("model", "is_sure"), [(TEXT_MODEL, False), (MULTILINGUAL_MODEL, True)])
def test_a_named_model_is_sure_only_if_it_is_multilingual(model, is_sure):
    [prediction] = train(SECTION, Encoders(model, None)).predict([Sample(GERMAN)])
    assert (prediction.confidence >= 0.5) == is_sure
