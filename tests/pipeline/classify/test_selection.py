import random
from dataclasses import replace

import pytest

from pipeline.classify.evaluation import HeldOutPredictions, split_into_folds
from pipeline.classify.model import TaskModel
from pipeline.classify.records import (
    METHOD_NAMES,
    PREVIOUS_MODEL_KEY,
    Category,
    LabelledSample,
    MethodSpec,
    Prediction,
    Sample,
    Task,
)
from pipeline.classify.registry import CLASSIC_METHODS
from pipeline.classify.selection import CurrentModel, select_model
from pipeline.classify.taxonomy import EVENT
from pipeline.classify.training import train

TASK = Task("mine", "Mine", "photo", (Category("a", "A"), Category("b", "B")))
WORDS = {"a": ["harbour", "ferry", "sail", "dock"], "b": ["meadow", "tractor", "barn", "sheep"]}
FLIPPED = {"a": "b", "b": "a"}


def make_labelled(count, seed=0):
    rng = random.Random(seed)
    return [
        LabelledSample(Sample(caption=f"{' '.join(rng.sample(WORDS[label], 2))} {seed}x{n}"), label)
        for n, label in enumerate("ab" * (count // 2))
    ]


@pytest.fixture
def fit(encoders):
    return lambda spec, labelled_samples: train(TASK, encoders, labelled_samples, spec=spec)


def test_the_names_that_a_config_allows_are_the_methods():
    assert list(METHOD_NAMES) == ["default", *CLASSIC_METHODS]


def test_one_story_stays_in_one_fold():
    labelled_samples = [LabelledSample(Sample(caption=str(n)), "a", f"story {n % 7}") for n in range(40)]
    splits = split_into_folds(labelled_samples)
    assert sorted(labelled.sample.caption for _, test in splits for labelled in test) == sorted(
        map(str, range(40))
    )
    assert all(
        {labelled.group for labelled in training}.isdisjoint(labelled.group for labelled in test)
        for training, test in splits
    )


def test_a_report_counts_by_category_and_by_confidence():
    predictions = [
        Prediction(label, confidence, {})
        for label, confidence in zip("aabb", (1, 0.9, 0.6, 0.55), strict=True)
    ]
    report = HeldOutPredictions(list("aaab"), predictions, 0).report()
    assert (report.accuracy, report.confusion) == (0.75, {"a": {"a": 2, "b": 1}, "b": {"a": 0, "b": 1}})
    assert report.f1 == pytest.approx({"a": 0.8, "b": 2 / 3})
    assert [(band.share, band.accuracy) for band in report.bands] == [
        (0.5, 1),
        (0, None),
        (0.5, 0.5),
        (0, None),
    ]


@pytest.mark.parametrize(
    "labelled_samples", [make_labelled(2)[:1], make_labelled(8)[::2]], ids=["one label", "one class"]
)
def test_a_few_labels_keep_the_default(fit, labelled_samples):
    selection = select_model(TASK, fit, labelled_samples, {}, current=CurrentModel(MethodSpec(), frozenset()))
    assert (selection.spec, selection.replaces_current) == (MethodSpec(), True)


def test_a_model_that_random_labels_spoil_is_held_back(fit):
    clean, configured = make_labelled(30), MethodSpec("knn")
    rng = random.Random(1)
    noisy = [LabelledSample(labelled.sample, rng.choice("ab")) for labelled in make_labelled(120, seed=1)]
    untouched = {labelled.sample.caption: labelled.sample for labelled in make_labelled(40, seed=2)}
    current = CurrentModel(configured, frozenset(clean))
    assert select_model(
        TASK, fit, clean + noisy, untouched, configured=configured, current=current
    ).sweeping_change


def test_a_model_that_gets_fewer_labels_right_is_not_used(fit):
    labelled_samples = make_labelled(20)

    def fit_knn_on_flipped_labels(spec, training):
        flipped = [LabelledSample(labelled.sample, FLIPPED[labelled.label]) for labelled in training]
        return fit(spec, flipped if spec.method == "knn" else training)

    current = CurrentModel(MethodSpec("naive-bayes"), frozenset(labelled_samples))
    selection = select_model(
        TASK, fit_knn_on_flipped_labels, labelled_samples, {}, configured=MethodSpec("knn"), current=current
    )
    assert selection.accuracies["knn"] < selection.accuracies[PREVIOUS_MODEL_KEY]
    assert not selection.replaces_current


def test_a_challenger_wins_only_if_it_agrees_with_the_defaults_confident_predictions(fit):
    def fit_default_on_flipped_labels(spec, labelled_samples):
        if spec != MethodSpec():
            return fit(spec, labelled_samples)
        return fit(
            MethodSpec("naive-bayes"),
            [LabelledSample(labelled.sample, FLIPPED[labelled.label]) for labelled in labelled_samples],
        )

    untouched = {labelled.sample.caption: labelled.sample for labelled in make_labelled(20, seed=2)}
    assert select_model(TASK, fit_default_on_flipped_labels, make_labelled(60), {}).spec != MethodSpec()
    assert (
        select_model(TASK, fit_default_on_flipped_labels, make_labelled(60), untouched).spec == MethodSpec()
    )


def test_a_story_is_one_label_however_many_articles_it_has(encoders):
    task = replace(TASK, subject="story")
    articles = [
        LabelledSample(Sample(title=labelled.sample.caption), labelled.label, f"story {n % 16}")
        for n, labelled in enumerate(make_labelled(160))
    ]
    selection = select_model(
        task, lambda spec, training: train(task, encoders, training, spec=spec), articles, {}
    )
    assert selection.report.tested == 16
    assert selection.accuracies.keys() == {"default"}


def test_a_challenger_in_use_is_retrained_if_it_leads_narrowly(fit):
    labelled_samples = make_labelled(60)
    mistaken = {labelled.sample for labelled in labelled_samples[:2]}

    class ModelWithMistakes(TaskModel):
        def predict_groups(self, groups):
            return [
                replace(prediction, label=FLIPPED[prediction.label]) if group[0] in mistaken else prediction
                for group, prediction in zip(groups, super().predict_groups(groups), strict=True)
            ]

    def fit_default_with_mistakes(spec, training):
        model = fit(MethodSpec("svm"), training)
        return ModelWithMistakes(model.task, model.classifier) if spec == MethodSpec() else model

    assert select_model(TASK, fit_default_with_mistakes, labelled_samples, {}).spec == MethodSpec()
    selection = select_model(
        TASK,
        fit_default_with_mistakes,
        labelled_samples,
        {},
        current=CurrentModel(MethodSpec("svm"), frozenset(labelled_samples[:40])),
    )
    assert (selection.spec, selection.replaces_current) == (MethodSpec("svm"), True)


def test_the_editors_rule_decides_and_is_given_as_evidence(encoders):
    samples = [
        Sample(caption="A tennis player wipes off tear gas."),
        Sample(caption="A tennis player serves."),
    ]
    matched, unmatched = train(EVENT, encoders, rules={"tear gas": "crime"}).predict(samples)
    assert (matched.label, matched.confidence, matched.evidence) == ("crime", 1, ("tear gas",))
    assert unmatched.label == "other"
