"""The default method before the editor has taught it anything."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pipeline.categorize.default.batch import Batch, Scores
from pipeline.categorize.default.correction import Correction
from pipeline.categorize.default.installed import Installed
from pipeline.categorize.default.publishers import Desk, Publishers
from pipeline.categorize.default.syllabus import Syllabus
from pipeline.categorize.records import Item, Task
from pipeline.encoders import Encoders

PUBLISHER_NOISE = 2.0


class Untaught:
    """What ships, revised by the publishers' sections of `unlabelled` articles, and then by the item's own.

    No label bears on it, so every fold and candidate of a training shares one, fitted when first asked.
    """

    def __init__(self, task: Task, encoders: Encoders, unlabelled: Sequence[Item] = ()) -> None:
        self._task, self._encoders, self._unlabelled = task, encoders, unlabelled
        self._remembered: dict[Item, Scores] = {}

    def __deepcopy__(self, memo: object) -> "Untaught":
        """scikit-learn copies an estimator's parameters."""
        return self

    def probabilities(self, batch: Batch) -> Scores:
        if all(item in self._remembered for item in batch.items):
            return np.array([self._remembered[item] for item in batch.items])
        rows = self._installed.probabilities(batch)
        if self._task.subject != "story":
            return rows
        from_archive, publishers = self._archive
        return publishers.revise(batch.items, from_archive.revise(batch, rows) if from_archive else rows)

    def remember(self, batch: Batch) -> Scores:
        """The probabilities of labelled items, which each fold asks for again."""
        rows = np.vstack([self.probabilities(part) for part in batch.parts()])
        self._remembered.update(zip(batch.items, rows, strict=True))
        return rows

    @cached_property
    def _syllabus(self) -> Syllabus:
        return Syllabus(self._task, self._encoders)

    @cached_property
    def _installed(self) -> Installed:
        return Installed(self._syllabus, self._encoders)

    @cached_property
    def _archive(self) -> tuple[Correction | None, Publishers]:
        publishers = Publishers(self._syllabus.publisher_words(), self._task.labels, self._syllabus.shares())
        filed = [item for item in self._unlabelled if Desk.of(item).is_named]
        if not filed:
            return None, publishers
        batch = Batch(filed, self._task, self._encoders)
        predicted = self._installed.probabilities(batch)
        weak_labels = publishers.fit(filed, predicted).revise(filed, predicted)
        return Correction(batch, predicted, weak_labels, PUBLISHER_NOISE), publishers
