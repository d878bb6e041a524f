import random
from dataclasses import replace

import pytest

from pipeline.categorize.choice import INCUMBENT, Incumbent, choose
from pipeline.categorize.evaluation import Trial, folds
from pipeline.categorize.methods import METHODS
from pipeline.categorize.model import Model
from pipeline.categorize.records import METHOD_NAMES, Category, Example, Item, Prediction, Recipe, Task
from pipeline.categorize.taxonomy import EVENT
from pipeline.categorize.training import train

TASK = Task("mine", "Mine", "photo", (Category("a", "A"), Category("b", "B")))
WORDS = {"a": ["harbour", "ferry", "sail", "dock"], "b": ["meadow", "tractor", "barn", "sheep"]}
OTHER = {"a": "b", "b": "a"}


def cases(count, seed=0):
    dice = random.Random(seed)
    return [
        Example(Item(caption=f"{' '.join(dice.sample(WORDS[label], 2))} {seed}x{n}"), label)
        for n, label in enumerate("ab" * (count // 2))
    ]


@pytest.fixture
def fit(encoders):
    return lambda recipe, examples: train(TASK, encoders, examples, recipe=recipe)


def test_the_names_that_a_config_allows_are_the_methods():
    assert set(METHOD_NAMES) == METHODS.keys()


def test_one_story_stays_in_one_fold():
    examples = [Example(Item(caption=str(n)), "a", f"story {n % 7}") for n in range(40)]
    splits = folds(examples)
    assert sorted(case.item.caption for _, test in splits for case in test) == sorted(map(str, range(40)))
    assert all(
        {case.group for case in training}.isdisjoint(case.group for case in test) for training, test in splits
    )


def test_a_report_counts_by_category_and_by_confidence():
    guesses = [
        Prediction(label, confidence, {})
        for label, confidence in zip("aabb", (1, 0.9, 0.6, 0.55), strict=True)
    ]
    report = Trial(list("aaab"), guesses, 0).report()
    assert (report.accuracy, report.confusion) == (0.75, {"a": {"a": 2, "b": 1}, "b": {"a": 0, "b": 1}})
    assert report.f1 == pytest.approx({"a": 0.8, "b": 2 / 3})
    assert [(band.share, band.accuracy) for band in report.bands] == [
        (0.5, 1),
        (0, None),
        (0.5, 0.5),
        (0, None),
    ]


@pytest.mark.parametrize("examples", [cases(2)[:1], cases(8)[::2]], ids=["one label", "one class"])
def test_a_few_labels_keep_the_default(fit, examples):
    choice = choose(TASK, fit, examples, incumbent=Incumbent(Recipe(), frozenset()))
    assert (choice.recipe, choice.replaces) == (Recipe(), True)


def test_a_model_that_new_labels_make_worse_is_declined(fit):
    sound, named = cases(30), Recipe("knn")
    dice = random.Random(1)
    careless = [Example(case.item, dice.choice("ab")) for case in cases(120, seed=1)]
    choice = choose(TASK, fit, sound + careless, named=named, incumbent=Incumbent(named, frozenset(sound)))
    assert choice.accuracies["knn"] < choice.accuracies[INCUMBENT]
    assert not choice.replaces


def test_a_rival_wins_only_if_it_keeps_what_the_default_is_sure_of(fit):
    def default_that_learned_backwards(recipe, examples):
        if recipe != Recipe():
            return fit(recipe, examples)
        return fit(Recipe("naive-bayes"), [Example(case.item, OTHER[case.label]) for case in examples])

    untouched = [case.item for case in cases(20, seed=2)]
    assert choose(TASK, default_that_learned_backwards, cases(60)).recipe != Recipe()
    assert choose(TASK, default_that_learned_backwards, cases(60), untouched=untouched).recipe == Recipe()


def test_a_story_is_one_label_however_many_articles_it_has(encoders):
    task = replace(TASK, subject="story")
    articles = [
        Example(Item(title=case.item.caption), case.label, f"story {n % 16}")
        for n, case in enumerate(cases(160))
    ]
    choice = choose(task, lambda recipe, given: train(task, encoders, given, recipe=recipe), articles)
    assert choice.report.tested == 16
    assert choice.accuracies.keys() == {"default"}


def test_a_rival_in_use_that_leads_narrowly_goes_on_learning(fit):
    examples = cases(60)
    slips = {case.item for case in examples[:2]}

    class Slipping(Model):
        def predict_groups(self, groups):
            return [
                replace(found, label=OTHER[found.label]) if group[0] in slips else found
                for group, found in zip(groups, super().predict_groups(groups), strict=True)
            ]

    def default_that_slips(recipe, given):
        model = fit(Recipe("svm"), given)
        return Slipping(model.task, model.estimator) if recipe == Recipe() else model

    assert choose(TASK, default_that_slips, examples).recipe == Recipe()
    choice = choose(
        TASK, default_that_slips, examples, incumbent=Incumbent(Recipe("svm"), frozenset(examples[:40]))
    )
    assert (choice.recipe, choice.replaces) == (Recipe("svm"), True)


def test_the_editors_rule_decides_and_says_so(encoders):
    items = [Item(caption="A tennis player wipes off tear gas."), Item(caption="A tennis player serves.")]
    ruled, free = train(EVENT, encoders, rules={"tear gas": "crime"}).predict(items)
    assert (ruled.label, ruled.confidence, ruled.evidence) == ("crime", 1, ("tear gas",))
    assert free.label == "other"
