"""The default method as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from pipeline.categorize.default.batch import Batch, Scores
from pipeline.categorize.default.conventions import conventions
from pipeline.categorize.default.correction import Correction
from pipeline.categorize.default.experts import one_hot
from pipeline.categorize.default.installed import Installed
from pipeline.categorize.default.publishers import Desk, Publishers
from pipeline.categorize.default.syllabus import Syllabus
from pipeline.categorize.records import Item, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

EDITOR_NOISE, PUBLISHER_NOISE = 0.4, 2.0
ITEMS_AT_ONCE = 1000


class DefaultCategorizer(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Starts from what ships, and lets three teachers revise it in turn, each outweighing the last.

    They are the sections that publishers gave to `unlabelled` articles, the item's own publisher, and the
    labels given to `fit`, of which there may be none. Without `shipped`, only those labels count.
    """

    def __init__(
        self, task: Task, encoders: Encoders, unlabelled: Sequence[Item] = (), shipped: bool = True
    ) -> None:
        self.task = task
        self.encoders = encoders
        self.unlabelled = unlabelled
        self.shipped = shipped

    def fit(self, X: Sequence[Item], y: Sequence[str]) -> Self:
        check_consistent_length(X, y)
        if strays := sorted(set(map(str, y)) - set(self.task.labels)):
            raise UnusableInputError(f"{strays[0]!r} is not one of: {', '.join(self.task.labels)}.")
        self.classes_ = np.array(sorted(self.task.labels))
        labels = one_hot(y, self.task.labels)
        self._frequencies = (labels.sum(axis=0) + 1) / (len(labels) + len(self.classes_))
        self._installed: Installed | None = None
        self._publishers: Publishers | None = None
        self._from_archive: Correction | None = None
        self._from_editor: Correction | None = None
        self._conventions = np.eye(len(self.classes_))
        if self.shipped and len(self.classes_) > 1:
            self._install()
        if len(X):
            self._learn(X, labels)
        return self

    def predict_proba(self, X: Sequence[Item]) -> Scores:
        check_is_fitted(self)
        return self._probabilities(X)[:, np.argsort(self.task.labels)]

    def predict(self, X: Sequence[Item]) -> NDArray[np.str_]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _install(self) -> None:
        syllabus = Syllabus(self.task, self.encoders)
        self._installed = Installed(syllabus, self.encoders)
        if self.task.subject != "story":
            return
        filed = [item for item in self.unlabelled if Desk.of(item).is_named]
        predicted = self._probabilities(filed)
        self._publishers = Publishers(syllabus.publisher_words(), self.task.labels, syllabus.shares())
        if filed:
            weak_labels = self._publishers.fit(filed, predicted).revise(filed, predicted)
            self._from_archive = Correction(self._batch(filed), predicted, weak_labels, PUBLISHER_NOISE)

    def _learn(self, items: Sequence[Item], labels: Scores) -> None:
        predicted, reach = self._probabilities(items), 1.0
        if self.shipped:
            self._conventions = conventions(predicted, labels)
            predicted = predicted @ self._conventions
            # Labels that all contradict the model were picked for that, and overstate how often it errs.
            reach = min(1, 0.5 + np.mean(predicted.argmax(axis=1) == labels.argmax(axis=1)))
        self._from_editor = Correction(self._batch(items), predicted, labels, EDITOR_NOISE, reach)
        self._from_editor.calibrate()

    def _probabilities(self, items: Sequence[Item]) -> Scores:
        """By as much of the model as is fitted, in the task's order of categories."""
        rows = np.tile(self._frequencies, (len(items), 1))
        for start in range(0, len(items), ITEMS_AT_ONCE):
            part = slice(start, start + ITEMS_AT_ONCE)
            batch = self._batch(items[part])
            if self._installed:
                rows[part] = self._installed.probabilities(batch)
            if self._from_archive:
                rows[part] = self._from_archive.revise(batch, rows[part])
            if self._publishers:
                rows[part] = self._publishers.revise(batch.items, rows[part])
            if self._from_editor:
                rows[part] = self._from_editor.revise(batch, rows[part] @ self._conventions)
        return rows

    def _batch(self, items: Sequence[Item]) -> Batch:
        return Batch(items, self.task, self.encoders)
