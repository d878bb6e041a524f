"""Selects a task's next model by cross-validation, since no method wins every task (Sable)."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import sqrt

from pipeline.classify.evaluation import (
    EvaluationReport,
    HeldOutPredictions,
    Split,
    predict_held_out,
    split_into_folds,
)
from pipeline.classify.model import TaskModel
from pipeline.classify.records import LabelledSample, MethodSpec, Sample, Task, group_by_item

FitFunction = Callable[[MethodSpec, Sequence[LabelledSample]], TaskModel]

CHALLENGERS = MethodSpec("svm"), MethodSpec("bins"), MethodSpec("rules")
MIN_LABELS_PER_CATEGORY = 20  # for the challengers to be tried, since they learn from labels alone
MAX_COMPARED_SAMPLES = 1000  # bounds the time, however many labels there are
HIGH_CONFIDENCE = 0.9
MIN_AGREEMENT = 0.9
PREVIOUS_MODEL_KEY = "previous model"  # in `ModelSelection.accuracies`


@dataclass(frozen=True, slots=True)
class CurrentModel:
    """The model in use, with those of the present labelled samples that it was trained on."""

    spec: MethodSpec
    trained_on: frozenset[LabelledSample]


@dataclass(frozen=True, slots=True)
class ModelSelection:
    spec: MethodSpec
    report: EvaluationReport | None
    accuracies: dict[str, float]
    replaces_current: bool


def select_model(
    task: Task,
    fit: FitFunction,
    labelled_samples: Sequence[LabelledSample],
    *,
    configured: MethodSpec | None = None,
    current: CurrentModel | None = None,
    unlabelled: Sequence[Sample] = (),
) -> ModelSelection:
    """Selects the best method, or the `configured` one, to replace the `current` model if it is no worse.

    A challenger must also agree with the default method on the `unlabelled` samples.
    """
    best = configured or MethodSpec()
    compared = _subsample(task, labelled_samples)
    if not (splits := split_into_folds(compared)):
        return ModelSelection(best, None, {}, replaces_current=True)
    results = {best: predict_held_out(partial(fit, best), splits)}
    counts = Counter(results[best].true_labels)
    if configured is None and min(counts[label] for label in task.labels) >= MIN_LABELS_PER_CATEGORY:
        results |= {spec: predict_held_out(partial(fit, spec), splits) for spec in CHALLENGERS}
        challenger = max(CHALLENGERS, key=lambda spec: results[spec].accuracy)
        # A challenger in use has already passed the significance test, so any lead is enough. If it were
        # passed over for a worse model, it would stay in use and never learn from the new labels.
        is_in_use = current is not None and current.spec == challenger
        keeps_lead = is_in_use and results[challenger].accuracy > results[best].accuracy
        wins = keeps_lead or _is_significantly_better(results[challenger], results[best])
        if wins and _agrees_with_default(fit(challenger, compared), fit(best, compared), unlabelled):
            best = challenger
    accuracies = {spec.method: result.accuracy for spec, result in results.items()}
    if current:
        current_splits = _restrict_training(splits, current.trained_on)
        accuracies[PREVIOUS_MODEL_KEY] = predict_held_out(partial(fit, current.spec), current_splits).accuracy
    is_no_worse = results[best].accuracy >= accuracies.get(PREVIOUS_MODEL_KEY, 0)
    return ModelSelection(best, results[best].report(), accuracies, is_no_worse)


def _subsample(task: Task, labelled_samples: Sequence[LabelledSample]) -> list[LabelledSample]:
    """Draws about `MAX_COMPARED_SAMPLES` at most, and keeps the articles of a story together."""
    items = group_by_item(task, labelled_samples)
    if (total := sum(map(len, items))) > MAX_COMPARED_SAMPLES:
        items = random.Random(0).sample(items, len(items) * MAX_COMPARED_SAMPLES // total)
    return list(chain(*items))


def _restrict_training(splits: Sequence[Split], allowed: frozenset[LabelledSample]) -> list[Split]:
    """Keeps the test sets, so that the current model too is scored on labels that it has not seen."""
    return [([labelled for labelled in training if labelled in allowed], test) for training, test in splits]


def _is_significantly_better(challenger: HeldOutPredictions, default: HeldOutPredictions) -> bool:
    """Applies McNemar's test, at two standard errors."""
    differences = [a - b for a, b in zip(challenger.correct, default.correct, strict=True) if a != b]
    return sum(differences) > 2 * sqrt(len(differences))


def _agrees_with_default(challenger: TaskModel, default: TaskModel, unlabelled: Sequence[Sample]) -> bool:
    """Checks the challenger on the samples that the default is confident of.

    The editor's corrections are the default's hard cases. A challenger may win on those, and yet get the
    easy ones wrong.
    """
    pairs = zip(challenger.predict(unlabelled), default.predict(unlabelled), strict=True)
    agreements = [
        actual.label == expected.label for actual, expected in pairs if expected.confidence >= HIGH_CONFIDENCE
    ]
    return sum(agreements) >= MIN_AGREEMENT * len(agreements)
