import random

import pytest

from pipeline.classify.default.genre_cues import GenreCueScorer
from pipeline.classify.records import LabelledSample, MethodSpec, Sample
from pipeline.classify.taxonomy import GENRE
from pipeline.classify.training import train
from tests.pipeline.classify.samples import HEADLINES, edit_categories, predict_labels

PLAIN = "A new chapter for the harbour"


@pytest.fixture(scope="module")
def model(encoders):
    return train(GENRE, encoders)


@pytest.mark.parametrize(
    ("sample", "genre"),
    [
        (Sample(f"[Sponsored] {HEADLINES['finance']}"), "promotion"),
        (Sample(f"{PLAIN} (Ad)"), "promotion"),
        (Sample(f"Opinion | {HEADLINES['us']}"), "opinion"),
        (Sample(PLAIN, "OPINION: The cranes have stood idle for a year."), "opinion"),
        (Sample(PLAIN, genre_hints=("https://schema.org/OpinionNewsArticle",)), "opinion"),
        (Sample(PLAIN, genre_hints=("Ports", "AdvertiserContentArticle")), "promotion"),
        (Sample(PLAIN, url="https://courier.example/paid-content/harbour"), "promotion"),
        (Sample(PLAIN, publisher_section="Гороскопы"), "filler"),
        (Sample(HEADLINES["finance"], publisher_section="Deals"), "news"),
        (Sample(HEADLINES["us"], url="https://opinion.example/state-sponsored"), "news"),
    ],
)
def test_only_clear_markup_decides(model, sample, genre):
    [prediction] = model.predict([sample])
    assert prediction.label == genre
    assert prediction.confidence > 0.9


def test_words_tell_the_genre_but_news_about_one_is_news(model):
    genres = {
        "Save $40 on this espresso machine, now at its lowest price ever": "promotion",
        "How to watch the cup final: TV channel and start time": "filler",
        "It's time to admit that we must tax land, and ministers should say so": "opinion",
        "Opinion polls narrow a week before the vote": "news",
        "Advertising: watchdog bans airline's sponsored posts": "news",
        "Retired welder wins record lottery prize": "news",
        "Miners agree two deals worth $4 billion": "news",
        "Council plan to save £40 million a year": "news",
    }
    assert predict_labels(model, genres, "title") == list(genres.values())


@pytest.mark.parametrize(
    ("with_cue", "without", "genre"),
    [
        ("Best kettles and toasters under $50", "Best " + "very " * 7 + "kettles under $50", "promotion"),
        ("Morning report, 3 May", "Council will publish its report on the harbour by 3 May", "filler"),
        ("Вести от 3 мая", "Вести от 3 до 5 уроков", "filler"),
        ("Abendschau vom 03.05.2026", "Abendschau vom Dach", "filler"),
        ("Save $45 a year", "Save $4.5bn a year", "promotion"),
        ("Grab this kettle", "Thieves grab this kettle", "promotion"),
        ("Mayor: we must build", "Mayor: “we must build”", "opinion"),
        ("Mayor's plan: we must build 'now'", "Mayor's plan: 'we must build now'", "opinion"),
    ],
)
def test_a_cue_counts_by_where_it_stands(with_cue, without, genre):
    cues = GenreCueScorer({label: label for label in GENRE.labels}, GENRE.labels)
    more, less = cues.score([Sample(with_cue), Sample(without)])[:, GENRE.labels.index(genre)]
    assert more > less


def test_corrections_teach_similar_articles_and_leave_other_news_alone(encoders):
    towns = "Leeds", "York", "Hull", "Derby", "Bath", "Ely", "Ripon", "Truro", "Wells"
    titles = [f"Planning applications lodged in {town} this week" for town in towns]
    model = train(GENRE, encoders, [LabelledSample(Sample(title), "filler") for title in titles[1:]])
    assert predict_labels(model, [titles[0], *HEADLINES.values()], "title") == ["filler"] + ["news"] * 6


def test_a_classic_method_learns_from_markup(encoders):
    labelled = [
        LabelledSample(Sample(title, genre_hints=(hint,)), genre)
        for title in HEADLINES.values()
        for hint, genre in (("Soapbox", "opinion"), ("Wire", "news"))
    ]
    model = train(GENRE, encoders, labelled, spec=MethodSpec("naive-bayes"))
    assert model.predict([Sample(PLAIN, genre_hints=("Soapbox",))])[0].label == "opinion"


def test_a_dropped_genre_has_no_cues(encoders):
    model = train(edit_categories(GENRE, without=["opinion"]), encoders)
    assert predict_labels(model, [f"Opinion: {HEADLINES['us']}"], "title") == ["news"]


def test_any_punctuation_gives_probabilities(model):
    chance = random.Random(0)
    texts = ["".join(chance.choices("[]()|:*#$%\\/ -1\n", k=chance.randrange(40))) for _ in range(20)]
    for prediction in model.predict([Sample(text, text, url=text, genre_hints=(text,)) for text in texts]):
        assert sum(prediction.probabilities.values()) == pytest.approx(1)
