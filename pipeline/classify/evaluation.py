"""Measures how well a method does on labels that it has not seen."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from statistics import fmean

from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GroupKFold

from pipeline.classify.model import TaskModel
from pipeline.classify.records import LabelledSample, Prediction, group_by_item

Trainer = Callable[[Sequence[LabelledSample]], TaskModel]
Split = tuple[list[LabelledSample], list[LabelledSample]]  # the training set and the test set

CONFIDENCE_BAND_EDGES = float("inf"), 0.9, 0.7, 0.5, 0.0  # as in Sable's talk


@dataclass(frozen=True, slots=True)
class ConfidenceBand:
    """The share and the accuracy of the predictions whose confidence lies in one range."""

    confidence_from: float
    share: float
    accuracy: float | None


@dataclass(frozen=True, slots=True)
class EvaluationReport:
    # The archive stores a report as JSON, so the field names here and in `ConfidenceBand` are fixed.
    tested: int
    accuracy: float
    mean_f1: float
    f1: dict[str, float]
    confusion: dict[str, dict[str, int]]  # by true label, then by predicted label
    bands: list[ConfidenceBand]
    seconds: float


@dataclass(frozen=True, slots=True)
class HeldOutPredictions:
    true_labels: list[str]
    predictions: list[Prediction]
    seconds: float

    @property
    def predicted_labels(self) -> list[str]:
        return [prediction.label for prediction in self.predictions]

    @property
    def correct(self) -> list[bool]:
        return [a == b for a, b in zip(self.true_labels, self.predicted_labels, strict=True)]

    @property
    def accuracy(self) -> float:
        return float(accuracy_score(self.true_labels, self.predicted_labels))

    def is_better_than(self, other: "HeldOutPredictions", standard_errors: float) -> bool:
        """Applies McNemar's test to two sets of predictions for the same labels."""
        differences = [a - b for a, b in zip(self.correct, other.correct, strict=True) if a != b]
        return sum(differences) > standard_errors * sqrt(len(differences))

    def report(self) -> EvaluationReport:
        predicted = self.predicted_labels
        labels = sorted({*self.true_labels, *predicted})
        f1_scores = f1_score(self.true_labels, predicted, labels=labels, average=None)
        f1 = dict(zip(labels, f1_scores.tolist(), strict=True))
        # scikit-learn's confusion_matrix warns if there is only one label, as there is in a new archive.
        counts = Counter(zip(self.true_labels, predicted, strict=True))
        confusion = {row: {column: counts[row, column] for column in labels} for row in labels}
        mean_f1 = fmean(f1[label] for label in sorted(set(self.true_labels)))
        bands = [self._band(low, high) for high, low in pairwise(CONFIDENCE_BAND_EDGES)]
        return EvaluationReport(
            len(self.true_labels), self.accuracy, mean_f1, f1, confusion, bands, round(self.seconds, 2)
        )

    def _band(self, low: float, high: float) -> ConfidenceBand:
        correct = [
            is_correct
            for is_correct, prediction in zip(self.correct, self.predictions, strict=True)
            if low <= prediction.confidence < high
        ]
        return ConfidenceBand(low, len(correct) / len(self.true_labels), fmean(correct) if correct else None)


def split_into_folds(labelled_samples: Sequence[LabelledSample], max_folds: int = 5) -> list[Split]:
    """Keeps the samples of one story in one fold, since they would leak each other's labels."""
    groups = [labelled.group or f"alone {index}" for index, labelled in enumerate(labelled_samples)]
    if (group_count := len(set(groups))) < 2:
        return [([], list(labelled_samples))] if labelled_samples else []
    splitter = GroupKFold(min(max_folds, group_count), shuffle=True, random_state=0)
    return [
        ([labelled_samples[n] for n in training], [labelled_samples[n] for n in test])
        for training, test in splitter.split(groups, groups=groups)
    ]


def predict_held_out(trainer: Trainer, splits: Sequence[Split]) -> HeldOutPredictions:
    """Trains and tests on each split. A story is predicted once, from all its articles, as in a run."""
    start = time.perf_counter()
    true_labels, predictions = [], []
    for training, test in splits:
        model = trainer(training)
        items = group_by_item(model.task, test)
        true_labels += [item[0].label for item in items]
        predictions += model.predict_groups([[labelled.sample for labelled in item] for item in items])
    return HeldOutPredictions(true_labels, predictions, time.perf_counter() - start)
