"""Labels that the editor picked by category or for being wrong. All texts are model-written."""

from functools import partial
from typing import NamedTuple

import pytest

from pipeline.classify import changes
from pipeline.classify.label_bias import find_label_bias
from pipeline.classify.records import LabelledSample, MethodSpec, Sample, Task
from pipeline.classify.registry import TrainingResources
from pipeline.classify.selection import CurrentModel, FitFunction, select_model
from pipeline.classify.taxonomy import EVENT, SECTION
from pipeline.classify.training import fit

# Each category has three clear texts and one that says little.
STORIES = {
    "us": "Ohio senate passes a {} budget|Texas sheriff is sued on {}|Congress meets on {}|A {} of waiting",
    "world": "Kenya votes on {}|Iran and Iraq sign a pact on {}|Peru's president quits on {}|Talks end {}",
    "finance": "Stocks fall on {}|Bank profits rise on {}|Oil prices jump on {}|A deal is off as of {}",
    "sports": "Lakers win on {}|Striker scores twice on {}|Tennis final moves to {}|Jones is out for {}",
}
PHOTOS = {
    "politics": "The premier meets envoys on {}|Senators vote on {}|A candidate campaigns on {}|A hall on {}",
    "struggle": "Rebels fire mortars on {}|Rioters flee tear gas on {}|Troops attack on {}|Men wait on {}",
    "disaster": "Floods cover a town on {}|Earthquake rubble on {}|A wildfire burns on {}|A street on {}",
    "other": "A potter shapes a vase on {}|A sprinter wins on {}|A band plays on {}|A woman walks on {}",
}
DAYS = "Monday", "Tuesday", "Wednesday", "Thursday"


class Site(NamedTuple):
    task: Task
    fit: FitFunction
    pool: list[LabelledSample]  # what the editor may label
    untouched: list[LabelledSample]

    def predict(self, labelled, items):
        predictions = self.fit(MethodSpec(), labelled).predict([item.sample for item in items])
        return [prediction.label for prediction in predictions]

    def count_right(self, labelled):
        predicted = self.predict(labelled, self.untouched)
        return sum(label == item.label for label, item in zip(predicted, self.untouched, strict=True))

    def select(self, labelled):
        untouched = {str(n): item.sample for n, item in enumerate(self.untouched)}
        current = CurrentModel(MethodSpec(), frozenset())
        return select_model(self.task, self.fit, labelled, untouched, current=current)


@pytest.fixture(scope="module", params=["stories", "photos"])
def site(request, encoders):
    task, texts, field = (
        (SECTION, STORIES, "title") if request.param == "stories" else (EVENT, PHOTOS, "caption")
    )

    def make_items(days):
        return [
            LabelledSample(Sample(**{field: text.format(day)}), label)
            for day in days
            for label, joined in texts.items()
            for text in joined.split("|")
        ]

    untouched = make_items(["Friday", "Sunday"])
    resources = TrainingResources(task, encoders, untouched=[item.sample for item in untouched])
    return Site(task, partial(fit, resources, {}), make_items(DAYS), untouched)


def test_true_labels_of_one_or_two_categories_or_only_corrections_do_no_harm(site):
    categories = list(dict.fromkeys(item.label for item in site.pool))
    chosen = [[category] for category in categories] + [categories[:2]]
    label_sets = [[item for item in site.pool if item.label in labels] for labels in chosen]
    untrained = zip(site.pool, site.predict([], site.pool), strict=True)
    label_sets.append([item for item, label in untrained if label != item.label])
    assert min(map(site.count_right, label_sets)) >= site.count_right([])


def test_labels_of_one_category_do_not_make_it_likelier_for_the_others(site):
    label = site.pool[0].label
    others = [item.sample for item in site.untouched if item.label != label]
    before, after = (
        sum(found.probabilities[label] for found in site.fit(MethodSpec(), labelled).predict(others))
        for labelled in ([], [item for item in site.pool if item.label == label])
    )
    assert after <= before


def test_a_column_filled_down_is_held_back(site):
    target = site.task.labels[1]
    selection = site.select([LabelledSample(item.sample, target) for item in site.pool[:60]])
    assert not selection.replaces_current
    assert (selection.sweeping_change.targets, selection.label_bias) == ({target}, "categories")


def test_a_category_that_the_editor_moves_needs_no_approval(site):
    source, target = site.pool[8].label, site.pool[0].label
    labelled = [LabelledSample(item.sample, target) for item in site.pool if item.label == source]
    assert site.select(labelled).replaces_current
    assert set(site.predict(labelled, [item for item in site.untouched if item.label == source])) == {target}


@pytest.mark.parametrize(
    ("moved", "tested", "is_proven", "is_held"),
    [
        (4, "", False, False),
        (60, "ab " * 6, False, True),
        (60, "ab " * 20, False, False),
        (60, "ab " * 20 + "aa " * 80, False, True),
        (60, "ab " * 20 + "cb " * 20, False, True),
        (60, "ab " * 30 + "cb " * 11, False, True),
        (20, "ab aa aa aa bb cc", True, False),
    ],
    ids=[
        "small",
        "few labels",
        "many labels",
        "mostly confirmed",
        "filled down",
        "mostly one source",
        "fair sample",
    ],
)
def test_which_moves_are_sweeping(moved, tested, is_proven, is_held):
    before = {str(n): "abc"[n // 70] for n in range(210)}
    after = before | {str(n): "b" for n in range(moved)}
    labels = [changes.TestedLabel(predicted, label, is_new=True) for predicted, label in tested.split()]
    assert bool(changes.find_sweeping_change(before, after, labels, is_proven=is_proven)) == is_held


@pytest.mark.parametrize(
    ("labels", "untrained", "bias"),
    [
        ("abc", "abc", "few"),
        ("a" * 47, "a" * 47, "categories"),
        ("ab" * 20, "ab" * 20, "categories"),
        ("abc" * 10, "bca" * 10, "corrections"),
        ("abc" * 10, "aba" * 10, ""),
    ],
)
def test_only_a_fair_sample_shows_accuracy(labels, untrained, bias):
    assert find_label_bias(labels, untrained, "abc" * 10) == bias


def test_labels_on_nearly_everything_show_accuracy():
    assert not find_label_bias("ab" * 20 + "c", "ab" * 20 + "c", "ac")
