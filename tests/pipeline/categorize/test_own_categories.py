from dataclasses import replace

import pytest

from pipeline.categorize.records import Item, Task
from pipeline.categorize.taxonomy import EVENT, SECTION
from pipeline.categorize.training import train
from tests.pipeline.categorize.samples import CAPTIONS, HEADLINES, changed, labels_of

HEALTH = "Health", "Medicine, illness and staying well."


@pytest.mark.parametrize(
    ("category", "headline"),
    [
        (HEALTH, "Doctors report more patients with kidney disease"),
        (("Food", "Recipes, restaurants and cooking."), "How to cook a perfect mushroom risotto"),
    ],
)
def test_an_added_section_takes_its_own_news_and_no_more(encoders, category, headline):
    model = train(changed(SECTION, category), encoders)
    assert labels_of(model, [headline, *HEADLINES.values()], "title") == [category[0].lower(), *HEADLINES]


def test_an_added_section_takes_over_the_publishers_word_for_it(encoders):
    item = Item(title="Your questions answered", publisher_section="Health")
    assert train(SECTION, encoders).predict([item])[0].label == "scitech"
    assert train(changed(SECTION, HEALTH), encoders).predict([item])[0].label == "health"


def test_a_renamed_category_keeps_what_ships_for_it(encoders):
    categories = tuple(replace(c, id="money") if c.id == "finance" else c for c in SECTION.categories)
    items = [Item(title=title, publisher_section="Markets") for title in HEADLINES.values()]
    before, after = (
        train(t, encoders).predict(items) for t in (SECTION, replace(SECTION, categories=categories))
    )
    assert [p.probabilities["money"] for p in after] == pytest.approx(
        [p.probabilities["finance"] for p in before]
    )


def test_a_dropped_category_falls_to_other(encoders):
    model = train(changed(EVENT, without=["crime"]), encoders)
    assert labels_of(model, CAPTIONS.values()) == [label.replace("crime", "other") for label in CAPTIONS]


@pytest.mark.parametrize("parent", [None, ("event", "other"), ("section", "sports")])
def test_a_new_task_works_from_its_descriptions(encoders, parent):
    task = changed(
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
    assert labels_of(train(task, encoders), captions.values()) == list(captions)
