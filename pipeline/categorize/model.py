"""Training a task's model, and asking it about items and stories."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from pipeline.categorize.methods import DEFAULT_METHOD, Categorizer, Resources, build
from pipeline.categorize.records import Category, Example, Item, Prediction, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

# Reports of one event err together, so a story's articles never count for more than this many witnesses.
MOST_WITNESSES = 1.5
MOST_ARTICLES = 3  # to learn from for one story, whose label is one decision however many it has


@dataclass(frozen=True, slots=True)
class Model:
    task: Task
    estimator: Categorizer

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        return [self._prediction(row) for row in self._probabilities(items)]

    def predict_groups(self, groups: Sequence[Sequence[Item]]) -> list[Prediction]:
        """One prediction for each story, from all its articles."""
        groups = [[item for item in group if item != Item()] or [Item()] for group in groups]
        rows = self._probabilities([item for group in groups for item in group])
        bounds = pairwise(accumulate(map(len, groups), initial=0))
        return [self._prediction(_pooled(rows[start:end])) for start, end in bounds]

    def _probabilities(self, items: Sequence[Item]) -> NDArray[np.float64]:
        """In the task's order of categories, some of which a method may never have met."""
        rows = np.zeros((len(items), len(self.task.labels)))
        if items:
            columns = [self.task.labels.index(label) for label in self.estimator.classes_]
            rows[:, columns] = self.estimator.predict_proba(items)
        return rows

    def _prediction(self, row: NDArray[np.float64]) -> Prediction:
        probabilities = dict(zip(self.task.labels, row.tolist(), strict=True))
        return Prediction(self.task.labels[row.argmax()], float(row.max()), probabilities)


def _pooled(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean, which one stray article cannot veto, made surer as more articles stand behind it."""
    witnesses = MOST_WITNESSES - (MOST_WITNESSES - 1) / len(rows)
    sharpened: NDArray[np.float64] = rows.mean(axis=0) ** witnesses
    return sharpened / float(sharpened.sum())


def train(
    task: Task,
    encoders: Encoders,
    examples: Sequence[Example] = (),
    *,
    unlabelled: Sequence[Item] = (),
    method: str | None = None,
    shipped: bool = True,
) -> Model:
    """Fit a model to the editor's `examples` and to what `unlabelled` articles say of their own sections.

    Examples of a category that the task no longer has are passed over. Without `shipped`, nothing but the
    examples counts, and their labels are the categories.
    """
    if not shipped:
        labels = sorted({example.label for example in examples})
        task = replace(task, categories=tuple(Category(label, label) for label in labels))
    if not task.categories:
        lacking = "categories" if shipped else "labelled items to learn from"
        raise UnusableInputError(f"The task {task.id!r} has no {lacking}.")
    usable = [example for example in examples if example.label in task.labels]
    if task.subject == "story":
        usable = list(_thinned(usable))
    estimator = build(method or DEFAULT_METHOD, Resources(task, encoders, unlabelled, shipped))
    return Model(task, estimator.fit([e.item for e in usable], [e.label for e in usable]))


def _thinned(examples: Sequence[Example]) -> Iterator[Example]:
    taken: Counter[tuple[str, str]] = Counter()
    for example in examples:
        taken[story := (example.group, example.label)] += 1
        if not example.group or taken[story] <= MOST_ARTICLES:
            yield example
