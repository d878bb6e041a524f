from dataclasses import replace

import pytest

from pipeline.classify.records import Sample, Task
from pipeline.classify.taxonomy import EVENT, SECTION
from pipeline.classify.training import train
from tests.pipeline.classify.samples import CAPTIONS, HEADLINES, edit_categories, predict_labels

HEALTH = "Health", "Medicine, illness and staying well."


@pytest.mark.parametrize(
    ("category", "headline"),
    [
        (HEALTH, "Doctors report more patients with kidney disease"),
        (("Food", "Recipes, restaurants and cooking."), "How to cook a perfect mushroom risotto"),
    ],
)
def test_an_added_section_takes_its_own_news_and_no_more(encoders, category, headline):
    model = train(edit_categories(SECTION, category), encoders)
    assert predict_labels(model, [headline, *HEADLINES.values()], "title") == [
        category[0].lower(),
        *HEADLINES,
    ]


def test_an_added_section_takes_over_the_publishers_word_for_it(encoders):
    sample = Sample(title="Your questions answered", publisher_section="Health")
    assert train(SECTION, encoders).predict([sample])[0].label == "scitech"
    assert train(edit_categories(SECTION, HEALTH), encoders).predict([sample])[0].label == "health"


def test_a_renamed_category_keeps_its_seed_examples(encoders):
    categories = tuple(replace(c, id="money") if c.id == "finance" else c for c in SECTION.categories)
    samples = [Sample(title=title, publisher_section="Markets") for title in HEADLINES.values()]
    before, after = (
        train(t, encoders).predict(samples) for t in (SECTION, replace(SECTION, categories=categories))
    )
    assert [p.probabilities["money"] for p in after] == pytest.approx(
        [p.probabilities["finance"] for p in before]
    )


def test_a_dropped_category_falls_to_other(encoders):
    model = train(edit_categories(EVENT, without=["crime"]), encoders)
    assert predict_labels(model, CAPTIONS.values()) == [label.replace("crime", "other") for label in CAPTIONS]


@pytest.mark.parametrize("parent", [None, ("event", "other"), ("section", "sports")])
def test_a_new_task_works_from_its_descriptions(encoders, parent):
    task = edit_categories(
        Task("sports", "Sports", "photo", (), parent=parent),
        ("Action", "Athletes running, kicking, throwing or jumping in play."),
        ("Celebration", "Winners celebrating with a trophy or a medal."),
        ("Fans", "Spectators and supporters in the stands."),
    )
    captions = {
        "action": "The winger kicks the ball past a defender.",
        "celebration": "The captain lifts the trophy after the final.",
        "fans": "Supporters wave scarves in the stands.",
    }
    assert predict_labels(train(task, encoders), captions.values()) == list(captions)
