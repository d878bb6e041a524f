"""How well a way of training does on labels that it has not seen."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from pipeline.categorize.model import Model
from pipeline.categorize.records import Example, Prediction, decisions

Trainer = Callable[[Sequence[Example]], Model]
Split = tuple[list[Example], list[Example]]  # to train on, and to test

BAND_EDGES = float("inf"), 0.9, 0.7, 0.5, 0.0  # Sable's


@dataclass(frozen=True, slots=True)
class Band:
    confidence_from: float
    share: float
    accuracy: float | None


@dataclass(frozen=True, slots=True)
class Report:
    tested: int
    accuracy: float
    mean_f1: float
    f1: dict[str, float]
    confusion: dict[str, dict[str, int]]  # by true label, then by predicted label
    bands: list[Band]
    seconds: float


@dataclass(frozen=True, slots=True)
class Trial:
    truth: list[str]
    predictions: list[Prediction]
    seconds: float

    @property
    def hits(self) -> list[bool]:
        return [label == found.label for label, found in zip(self.truth, self.predictions, strict=True)]

    @property
    def accuracy(self) -> float:
        return sum(self.hits) / len(self.truth)

    def report(self) -> Report:
        predicted = [found.label for found in self.predictions]
        labels = sorted({*self.truth, *predicted})
        f1 = dict(
            zip(labels, f1_score(self.truth, predicted, labels=labels, average=None).tolist(), strict=True)
        )
        counts = Counter(zip(self.truth, predicted, strict=True))
        confusion = {true: {guess: counts[true, guess] for guess in labels} for true in labels}
        mean_f1 = fmean(f1[label] for label in sorted(set(self.truth)))
        bands = [self._band(low, high) for high, low in pairwise(BAND_EDGES)]
        return Report(len(self.truth), self.accuracy, mean_f1, f1, confusion, bands, round(self.seconds, 2))

    def _band(self, low: float, high: float) -> Band:
        hits = [
            hit
            for hit, found in zip(self.hits, self.predictions, strict=True)
            if low <= found.confidence < high
        ]
        return Band(low, len(hits) / len(self.truth), fmean(hits) if hits else None)


def folds(examples: Sequence[Example], count: int = 5) -> list[Split]:
    """The examples of one story stay in one fold, since they would give each other's answers away."""
    groups = [example.group or f"alone {number}" for number, example in enumerate(examples)]
    if (distinct := len(set(groups))) < 2:
        return [([], list(examples))] if examples else []
    splitter = GroupKFold(min(count, distinct), shuffle=True, random_state=0)
    return [
        ([examples[n] for n in training], [examples[n] for n in test])
        for training, test in splitter.split(groups, groups=groups)
    ]


def try_out(trainer: Trainer, splits: Sequence[Split]) -> Trial:
    """A story is judged once, from its articles together, as it is filed."""
    start = time.perf_counter()
    truth, predictions = [], []
    for training, test in splits:
        model = trainer(training)
        cases = decisions(model.task, test)
        truth += [case[0].label for case in cases]
        predictions += model.predict_groups([[example.item for example in case] for case in cases])
    return Trial(truth, predictions, time.perf_counter() - start)
