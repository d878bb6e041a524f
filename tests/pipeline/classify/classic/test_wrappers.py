"""Tests of the methods that wrap another: density, rules and confident-image."""

from dataclasses import replace

import numpy as np
import pytest

from pipeline.classify.classic.rules import Rule
from pipeline.classify.classic.voting import make_knn
from pipeline.errors import UnusableInputError
from tests.pipeline.classify.classic.samples import caption_samples, make_classifier


def test_the_slides_density_example_gives_crime_0_679():
    training = [
        ([85, 35, 25, 95, 20], "crime"),
        ([100, 75, 20, 30, 5], "struggle"),
        ([40, 30, 80, 25, 40], "disaster"),
        ([80, 45, 20, 75, 10], "struggle"),
        ([60, 95, 20, 30, 5], "politics"),
        ([90, 25, 50, 110, 25], "crime"),
    ]
    test = [[100, 40, 30, 90, 10]]
    knn = make_knn(3, len(training), "euclidean").fit(*zip(*training, strict=True))
    assert knn.kneighbors(test)[0][0] == pytest.approx([20.0, 27.4, 36.7], abs=0.05)
    assert knn.predict_proba(test)[0] == pytest.approx([0.679, 0, 0, 0.321], abs=0.001)


def test_a_rule_needs_more_than_the_count_and_more_than_the_share():
    # Slide 69: "his" is in seven samples, six of them of affected people.
    samples = caption_samples(*["his"] * 7, *["rescue"] * 15)
    labels = ["people"] * 6 + ["workers"] * 16

    def rules(count, share):
        return make_classifier("rules", count=count, share=share).fit(samples, labels).rules_

    assert rules(6, 0.8) == [Rule("rescue", "workers", 15, 1.0), Rule("his", "people", 7, 6 / 7)]
    assert rules(7, 0.8) == rules(6, 6 / 7) == [Rule("rescue", "workers", 15, 1.0)]


def test_a_rule_overrides_the_fallback_with_low_confidence_until_it_is_struck(photos):
    disputed = caption_samples("Rescuers see ministers sign a treaty at the summit.")
    model = make_classifier("rules").fit(*photos)
    assert (model.predict(disputed), model.explain(disputed)) == (["disaster"], [("rescuers",)])
    assert model.predict_proba(disputed).max() < 0.7
    model.set_params(struck=["Rescuers"]).fit(*photos)
    assert model.predict(disputed) == ["politics"]
    assert set(model.explain(disputed)[0]) < {"ministers", "sign", "treaty", "summit"}


def test_the_editors_rule_comes_first_even_for_a_class_without_examples(photos):
    samples, labels = photos
    model = make_classifier("rules", added={"Town  Hall": "politics"}).fit(samples[:18], labels[:18])
    assert model.rules_[0] == Rule("town hall", "politics", 0, 0, added=True)
    queries = caption_samples("Rescuers reach the town hall.", "Rescuers reach a hall in town.")
    assert model.predict(queries).tolist() == ["politics", "disaster"]


@pytest.mark.parametrize(
    ("added", "message"), [({"goal": "sport"}, "Choose from: crime, disaster"), ({"?": "crime"}, "no word")]
)
def test_an_invalid_rule_is_refused(photos, added, message):
    with pytest.raises(UnusableInputError, match=message):
        make_classifier("rules", added=added).fit(*photos)


def test_the_image_decides_only_above_the_cutoff_or_without_text(photos):
    samples, _ = photos
    conflicting = replace(samples[0], caption=samples[18].caption)
    queries = [conflicting, replace(conflicting, caption=""), replace(conflicting, image=None)]
    low, high = (make_classifier("confident-image", cutoff=cutoff).fit(*photos) for cutoff in (0.1, 50))
    assert low.predict(queries).tolist() == ["crime", "crime", "politics"]
    assert high.predict(queries).tolist() == ["politics", "crime", "politics"]


def test_the_auto_cutoff_trusts_the_image_only_where_that_corrects_errors(photos):
    samples, labels = photos
    assert make_classifier("confident-image").fit(samples, labels).cutoff_ == np.inf
    vague = [replace(sample, caption="A scene") for sample in samples]
    assert make_classifier("confident-image").fit(vague, labels).score(vague, labels) > 0.9
