from dataclasses import replace

import numpy as np
import pytest

from pipeline.categorize.default.publishers import Publishers
from pipeline.categorize.methods import Resources
from pipeline.categorize.records import Example, Item, Recipe
from pipeline.categorize.taxonomy import SECTION
from pipeline.categorize.training import fit, train
from tests.pipeline.categorize.samples import HEADLINES

VAGUE = "Five things to know this week"


def from_feed(section, titles):
    return [Item(title=title, url="https://courier.example/a", source_section=section) for title in titles]


@pytest.mark.parametrize(
    "hint",
    [
        {"url": "https://courier.example/2031/sport/cricket/five-things"},
        {"publisher_section": "SPORT: Rugby Union"},
        {"source_section": "sports"},
    ],
)
def test_each_hint_settles_a_vague_headline(encoders, hint):
    assert train(SECTION, encoders).predict([Item(title=VAGUE, **hint)])[0].label == "sports"


@pytest.mark.parametrize("url", ["https://sport.example/sport-and-money", "http://[", "sport"])
def test_a_host_a_slug_or_a_broken_address_is_no_hint(encoders, url):
    plain, hinted = train(SECTION, encoders).predict([Item(title=VAGUE), Item(title=VAGUE, url=url)])
    assert hinted.probabilities == pytest.approx(plain.probabilities)


def test_a_world_feed_full_of_us_news_does_not_make_it_world_news(encoders):
    states = "Ohio", "Texas", "Oregon", "Florida", "Maine", "Nevada", "Utah", "Iowa"
    events = "governor signs tax bill", "Republicans pick Senate candidate", "sheriff charged with fraud"
    feed = from_feed("world", [f"{state} {event}" for state in states for event in events])
    feed += from_feed("world", [f"Rebels seize a town in {land}" for land in ("Chad", "Syria", "Myanmar")])
    tonight = from_feed("world", [HEADLINES["us"], HEADLINES["world"]])
    model = train(SECTION, encoders, unlabelled=feed)
    assert [prediction.label for prediction in model.predict(tonight)] == ["us", "world"]


@pytest.mark.parametrize(("home_news", "label"), [(35, "us"), (0, "world")])
def test_a_world_feed_leaves_a_close_call_to_the_article_if_it_carries_both(home_news, label):
    sections = "us", "world"
    publishers = Publishers([("world", section) for section in sections], sections, np.array([0.5, 0.5]))
    feed = from_feed("world", [VAGUE] * 100)
    publishers.fit(feed, np.array([[0.9, 0.1]] * home_news + [[0.05, 0.95]] * (100 - home_news)))
    assert sections[publishers.revise(feed[:1], np.array([[0.55, 0.45]])).argmax()] == label


def test_models_that_share_resources_read_the_archive_once_and_differ_in_nothing(encoders):
    class Counted(list):
        readings = 0

        def __iter__(self):
            self.readings += 1
            return super().__iter__()

    feed = Counted(from_feed("world", HEADLINES.values()))
    examples = [Example(Item(title=title), label) for label, title in HEADLINES.items()]
    items, resources = [example.item for example in examples], Resources(SECTION, encoders, feed)
    fit(resources, {}, Recipe(), examples)
    shared = fit(resources, {}, Recipe(), examples[:3]).predict(items)
    assert feed.readings == 1
    alone = train(SECTION, encoders, examples[:3], unlabelled=feed).predict(items)
    assert [found.confidence for found in shared] == pytest.approx(
        [found.confidence for found in alone], abs=1e-4
    )


def test_publishers_teach_new_words_and_the_editor_outweighs_them(encoders):
    titles = [
        f"Zorblat {noun} {verb}"
        for noun in ("plan", "outlook", "rules", "boss")
        for verb in ("changes", "ends", "returns")
    ]
    feed, unseen = from_feed("finance", titles), Item(title="Zorblat is back")
    before, after = (train(SECTION, encoders, unlabelled=seen).predict([unseen])[0] for seen in ([], feed))
    assert after.probabilities["finance"] > 3 * before.probabilities["finance"]

    corrected = [Example(item, "scitech") for item in feed[:5]]
    model = train(SECTION, encoders, corrected, unlabelled=feed)
    assert model.predict([replace(feed[0], title="Zorblat plan changes again")])[0].label == "scitech"
