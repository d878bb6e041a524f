"""A fitted model, as it is asked about items and stories."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from pipeline.categorize.methods import Categorizer
from pipeline.categorize.records import Item, Prediction, Task

# Reports of one event err together, so a story's articles never count for more than this many witnesses.
MOST_WITNESSES = 1.5


@dataclass(frozen=True, slots=True)
class Model:
    task: Task
    estimator: Categorizer

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        return self.predict_groups([[item] for item in items])

    def predict_groups(self, groups: Sequence[Sequence[Item]]) -> list[Prediction]:
        """One prediction for each story, from all its articles."""
        groups = [[item for item in group if item != Item()] or [Item()] for group in groups]
        items = [item for group in groups for item in group]
        rows = self._probabilities(items)
        explain = getattr(self.estimator, "explain", None)
        words = explain(items) if explain and items else [()] * len(items)
        bounds = pairwise(accumulate(map(len, groups), initial=0))
        return [self._prediction(rows[start:end], words[start:end]) for start, end in bounds]

    def _probabilities(self, items: Sequence[Item]) -> NDArray[np.float64]:
        """In the task's order of categories, some of which a method may never have met."""
        rows = np.zeros((len(items), len(self.task.labels)))
        if items:
            columns = [self.task.labels.index(label) for label in self.estimator.classes_]
            rows[:, columns] = self.estimator.predict_proba(items)
        return rows

    def _prediction(self, rows: NDArray[np.float64], words: Sequence[tuple[str, ...]]) -> Prediction:
        pooled = _pooled(rows)
        best = pooled.argmax()
        evidence = next(
            (said for row, said in zip(rows, words, strict=True) if said and row.argmax() == best), ()
        )
        probabilities = dict(zip(self.task.labels, pooled.tolist(), strict=True))
        return Prediction(self.task.labels[best], float(pooled[best]), probabilities, evidence)


def _pooled(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean, which one stray article cannot veto, made surer as more articles stand behind it."""
    witnesses = MOST_WITNESSES - (MOST_WITNESSES - 1) / len(rows)
    sharpened: NDArray[np.float64] = rows.mean(axis=0) ** witnesses
    return sharpened / float(sharpened.sum())
