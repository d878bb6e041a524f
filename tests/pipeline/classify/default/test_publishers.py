from dataclasses import replace

import numpy as np
import pytest

from pipeline.classify.default.publishers import PublisherSectionModel
from pipeline.classify.records import LabelledSample, MethodSpec, Sample
from pipeline.classify.registry import TrainingResources
from pipeline.classify.taxonomy import SECTION
from pipeline.classify.training import fit, train
from tests.pipeline.classify.samples import HEADLINES

VAGUE = "Five things to know this week"


def from_feed(section, titles):
    return [Sample(title=title, url="https://courier.example/a", source_section=section) for title in titles]


@pytest.mark.parametrize(
    "hint",
    [
        {"url": "https://courier.example/2031/sport/cricket/five-things"},
        {"publisher_section": "SPORT: Rugby Union"},
        {"source_section": "sports"},
    ],
)
def test_each_hint_settles_a_vague_headline(encoders, hint):
    assert train(SECTION, encoders).predict([Sample(title=VAGUE, **hint)])[0].label == "sports"


@pytest.mark.parametrize("url", ["https://sport.example/sport-and-money", "http://[", "sport"])
def test_a_host_a_slug_or_a_broken_url_is_no_hint(encoders, url):
    plain, hinted = train(SECTION, encoders).predict([Sample(title=VAGUE), Sample(title=VAGUE, url=url)])
    assert hinted.probabilities == pytest.approx(plain.probabilities)


def test_a_world_feed_full_of_us_news_does_not_make_it_world_news(encoders):
    states = "Ohio", "Texas", "Oregon", "Florida", "Maine", "Nevada", "Utah", "Iowa"
    events = "governor signs tax bill", "Republicans pick Senate candidate", "sheriff charged with fraud"
    feed = from_feed("world", [f"{state} {event}" for state in states for event in events])
    feed += from_feed("world", [f"Rebels seize a town in {land}" for land in ("Chad", "Syria", "Myanmar")])
    new_articles = from_feed("world", [HEADLINES["us"], HEADLINES["world"]])
    model = train(SECTION, encoders, unlabelled=feed)
    assert [prediction.label for prediction in model.predict(new_articles)] == ["us", "world"]


@pytest.mark.parametrize(("us_articles", "label"), [(35, "us"), (0, "world")])
def test_a_world_feed_leaves_a_close_call_to_the_article_if_it_carries_both(us_articles, label):
    sections = "us", "world"
    section_model = PublisherSectionModel(
        [("world", section) for section in sections], sections, np.array([0.5, 0.5])
    )
    feed = from_feed("world", [VAGUE] * 100)
    section_model.fit(feed, np.array([[0.9, 0.1]] * us_articles + [[0.05, 0.95]] * (100 - us_articles)))
    assert sections[section_model.adjust(feed[:1], np.array([[0.55, 0.45]])).argmax()] == label


def test_sharing_resources_reads_unlabelled_samples_once_and_changes_no_prediction(encoders):
    class CountingList(list):
        iterations = 0

        def __iter__(self):
            self.iterations += 1
            return super().__iter__()

    feed = CountingList(from_feed("world", HEADLINES.values()))
    labelled_samples = [LabelledSample(Sample(title=title), label) for label, title in HEADLINES.items()]
    samples, resources = (
        [labelled.sample for labelled in labelled_samples],
        TrainingResources(SECTION, encoders, feed),
    )
    fit(resources, {}, MethodSpec(), labelled_samples)
    shared = fit(resources, {}, MethodSpec(), labelled_samples[:3]).predict(samples)
    assert feed.iterations == 1
    alone = train(SECTION, encoders, labelled_samples[:3], unlabelled=feed).predict(samples)
    assert [prediction.confidence for prediction in shared] == pytest.approx(
        [prediction.confidence for prediction in alone], abs=1e-4
    )


def test_publishers_teach_new_words_and_the_editor_outweighs_them(encoders):
    titles = [
        f"Zorblat {noun} {verb}"
        for noun in ("plan", "outlook", "rules", "boss")
        for verb in ("changes", "ends", "returns")
    ]
    feed, unseen = from_feed("finance", titles), Sample(title="Zorblat is back")
    before, after = (train(SECTION, encoders, unlabelled=seen).predict([unseen])[0] for seen in ([], feed))
    assert after.probabilities["finance"] > 3 * before.probabilities["finance"]

    corrected = [LabelledSample(sample, "scitech") for sample in feed[:5]]
    model = train(SECTION, encoders, corrected, unlabelled=feed)
    assert model.predict([replace(feed[0], title="Zorblat plan changes again")])[0].label == "scitech"


def fit_unnamed_feed(rows):
    feed = [Sample(title=VAGUE, url="https://courier.example/news/a")] * len(rows)
    model = PublisherSectionModel([], ("us", "finance", "sports"), np.full(3, 1 / 3))
    return model.fit(feed, np.array(rows)), feed


def test_a_mixed_feed_does_not_erase_a_category_that_the_model_is_less_sure_of():
    rows = [[0.45, 0.35, 0.2]] * 100 + [[0.05, 0.9, 0.05]] * 450 + [[0.05, 0.05, 0.9]] * 450
    model, feed = fit_unnamed_feed(rows)
    assert model.adjust(feed, np.array(rows)) == pytest.approx(np.array(rows))


def test_a_feed_that_is_all_sport_settles_a_close_call():
    model, feed = fit_unnamed_feed([[0.05, 0.05, 0.9]] * 40)
    assert model.adjust(feed[:1], np.array([[0.6, 0.2, 0.2]])).argmax() == 2
