"""Density estimation, rules, and the picture's say."""

from dataclasses import replace

import numpy as np
import pytest

from pipeline.categorize.classic.rules import Rule
from pipeline.categorize.classic.voting import nearest
from pipeline.errors import UnusableInputError
from tests.pipeline.categorize.classic.samples import captioned, make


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
    voters = nearest(3, len(training), "euclidean").fit(*zip(*training, strict=True))
    assert voters.kneighbors(test)[0][0] == pytest.approx([20.0, 27.4, 36.7], abs=0.05)
    assert voters.predict_proba(test)[0] == pytest.approx([0.679, 0, 0, 0.321], abs=0.001)


def test_a_rule_needs_more_than_the_count_and_more_than_the_share():
    # Slide 69: "his" is in seven items, six of them of affected people.
    items = captioned(*["his"] * 7, *["rescue"] * 15)
    labels = ["people"] * 6 + ["workers"] * 16

    def rules(count, share):
        return make("rules", count=count, share=share).fit(items, labels).rules_

    assert rules(6, 0.8) == [Rule("rescue", "workers", 15, 1.0), Rule("his", "people", 7, 6 / 7)]
    assert rules(7, 0.8) == rules(6, 6 / 7) == [Rule("rescue", "workers", 15, 1.0)]


def test_a_rule_overrules_the_fallback_with_doubt_until_it_is_struck(photos):
    disputed = captioned("Rescuers see ministers sign a treaty at the summit.")
    model = make("rules").fit(*photos)
    assert (model.predict(disputed), model.explain(disputed)) == (["disaster"], [("rescuers",)])
    assert model.predict_proba(disputed).max() < 0.7
    model.set_params(struck=["Rescuers"]).fit(*photos)
    assert model.predict(disputed) == ["politics"]
    assert set(model.explain(disputed)[0]) < {"ministers", "sign", "treaty", "summit"}


def test_the_editors_rule_comes_first_even_for_a_class_without_examples(photos):
    items, labels = photos
    model = make("rules", added={"Town  Hall": "politics"}).fit(items[:18], labels[:18])
    assert model.rules_[0] == Rule("town hall", "politics", 0, 0, added=True)
    asked = captioned("Rescuers reach the town hall.", "Rescuers reach a hall in town.")
    assert model.predict(asked).tolist() == ["politics", "disaster"]


@pytest.mark.parametrize(
    ("added", "message"), [({"goal": "sport"}, "Choose from: crime, disaster"), ({"?": "crime"}, "no word")]
)
def test_a_senseless_rule_is_refused(photos, added, message):
    with pytest.raises(UnusableInputError, match=message):
        make("rules", added=added).fit(*photos)


def test_the_picture_decides_only_above_the_cutoff_or_without_text(photos):
    items, _ = photos
    torn = replace(items[0], caption=items[18].caption)
    asked = [torn, replace(torn, caption=""), replace(torn, image=None)]
    low, high = (make("confident-image", cutoff=cutoff).fit(*photos) for cutoff in (0.1, 50))
    assert low.predict(asked).tolist() == ["crime", "crime", "politics"]
    assert high.predict(asked).tolist() == ["politics", "crime", "politics"]


def test_the_cutoff_trusts_the_picture_only_where_that_mends_errors(photos):
    items, labels = photos
    assert make("confident-image").fit(items, labels).cutoff_ == np.inf
    vague = [replace(item, caption="A scene") for item in items]
    assert make("confident-image").fit(vague, labels).score(vague, labels) > 0.9
