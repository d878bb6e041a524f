"""Selects a task's next model by cross-validation, since no method wins every task (Sable)."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from pipeline.classify.challengers import CHALLENGERS, agrees_with_default, can_challenge, find_leader
from pipeline.classify.changes import TestedLabel, find_sweeping_change
from pipeline.classify.evaluation import (
    EvaluationReport,
    Split,
    predict_held_out,
    split_into_folds,
)
from pipeline.classify.label_bias import find_label_bias
from pipeline.classify.model import TaskModel
from pipeline.classify.records import (
    PREVIOUS_MODEL_KEY,
    LabelBias,
    LabelledSample,
    MethodSpec,
    Prediction,
    Sample,
    SweepingChange,
    Task,
    group_by_item,
)

FitFunction = Callable[[MethodSpec, Sequence[LabelledSample]], TaskModel]

MAX_COMPARED_SAMPLES = 1000  # bounds the time, however many labels there are
CHANCE_STANDARD_ERRORS = 1  # a smaller difference from the current model is taken for chance


@dataclass(frozen=True, slots=True)
class CurrentModel:
    """The model in use, with those of the present labelled samples that it was trained on."""

    spec: MethodSpec
    trained_on: frozenset[LabelledSample]


@dataclass(frozen=True, slots=True)
class ModelSelection:
    spec: MethodSpec
    report: EvaluationReport | None = None
    accuracies: dict[str, float] = field(default_factory=dict)
    label_bias: LabelBias = ""
    is_worse: bool = False  # than the current model, on the labels
    sweeping_change: SweepingChange | None = None

    @property
    def replaces_current(self) -> bool:
        return not (self.is_worse or self.sweeping_change)


def select_model(
    task: Task,
    fit: FitFunction,
    labelled_samples: Sequence[LabelledSample],
    untouched: Mapping[str, Sample],
    *,
    configured: MethodSpec | None = None,
    current: CurrentModel | None = None,
) -> ModelSelection:
    """Selects the best method, or the `configured` one, and compares its model with the `current` one.

    They are compared on the labels, and on the `untouched` items, which have none.
    """
    compared = _subsample(task, labelled_samples)
    if not (splits := split_into_folds(compared)):
        return ModelSelection(configured or MethodSpec())

    def predict_untouched(spec: MethodSpec, training: Sequence[LabelledSample]) -> dict[str, Prediction]:
        return dict(zip(untouched, fit(spec, training).predict(list(untouched.values())), strict=True))

    best = configured or MethodSpec()
    results = {best: predict_held_out(partial(fit, best), splits)}
    after = predict_untouched(best, labelled_samples)
    if configured is None and can_challenge(task, results[best].true_labels):
        results |= {spec: predict_held_out(partial(fit, spec), splits) for spec in CHALLENGERS}
        if challenger := find_leader(results, current.spec if current else None):
            challenged = predict_untouched(challenger, labelled_samples)
            if agrees_with_default(challenged, after):
                best, after = challenger, challenged

    test_items = [item for _, test in splits for item in group_by_item(task, test)]
    untrained = fit(MethodSpec(), []).predict_groups([[part.sample for part in item] for item in test_items])
    bias = find_label_bias(
        results[best].true_labels, [found.label for found in untrained], _labels(after).values()
    )
    accuracies = {spec.method: result.accuracy for spec, result in results.items()}
    if not current:
        return ModelSelection(best, results[best].report(), accuracies, bias)

    previous = predict_held_out(partial(fit, current.spec), _restrict_training(splits, current.trained_on))
    accuracies[PREVIOUS_MODEL_KEY] = previous.accuracy
    if previous.is_better_than(results[best], CHANCE_STANDARD_ERRORS):
        return ModelSelection(best, results[best].report(), accuracies, bias, is_worse=True)
    before = predict_untouched(
        current.spec, [part for part in labelled_samples if part in current.trained_on]
    )
    tested = [
        TestedLabel(predicted, item[0].label, item[0] not in current.trained_on)
        for predicted, item in zip(previous.predicted_labels, test_items, strict=True)
    ]
    if not results[best].is_better_than(previous, 0):
        tested = []  # labels that the new model has gained nothing from bear out none of its moves
    is_proven = not bias and results[best].is_better_than(previous, CHANCE_STANDARD_ERRORS)
    change = find_sweeping_change(_labels(before), _labels(after), tested, is_proven=is_proven)
    return ModelSelection(best, results[best].report(), accuracies, bias, sweeping_change=change)


def _labels(predictions: Mapping[str, Prediction]) -> dict[str, str]:
    return {item: prediction.label for item, prediction in predictions.items()}


def _subsample(task: Task, labelled_samples: Sequence[LabelledSample]) -> list[LabelledSample]:
    """Draws about `MAX_COMPARED_SAMPLES` at most, and keeps the articles of a story together."""
    items = group_by_item(task, labelled_samples)
    if (total := sum(map(len, items))) > MAX_COMPARED_SAMPLES:
        items = random.Random(0).sample(items, len(items) * MAX_COMPARED_SAMPLES // total)
    return list(chain(*items))


def _restrict_training(splits: Sequence[Split], allowed: frozenset[LabelledSample]) -> list[Split]:
    """Keeps the test sets, so that the current model too is scored on labels that it has not seen."""
    return [([labelled for labelled in training if labelled in allowed], test) for training, test in splits]
