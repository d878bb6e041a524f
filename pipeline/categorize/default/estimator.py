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
from pipeline.categorize.default.untaught import Untaught
from pipeline.categorize.records import Item, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

EDITOR_NOISE, EDITOR_LEVERAGE = 0.4, 1.0


class DefaultCategorizer(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Revises `untaught` by the labels given to `fit`, of which there may be none.

    Without it, only those labels count.
    """

    def __init__(self, task: Task, encoders: Encoders, untaught: Untaught | None = None) -> None:
        self.task = task
        self.encoders = encoders
        self.untaught = untaught

    def fit(self, X: Sequence[Item], y: Sequence[str]) -> Self:
        check_consistent_length(X, y)
        if strays := sorted(set(map(str, y)) - set(self.task.labels)):
            raise UnusableInputError(f"{strays[0]!r} is not one of: {', '.join(self.task.labels)}.")
        self.classes_ = np.array(sorted(self.task.labels))
        labels = one_hot(y, self.task.labels)
        self._frequencies = (labels.sum(axis=0) + 1) / (len(labels) + len(self.classes_))
        self._conventions = np.eye(len(self.classes_))
        self._correction = self._learn(self._batch(X), labels) if len(X) else None
        return self

    def predict_proba(self, X: Sequence[Item]) -> Scores:
        check_is_fitted(self)
        tables = [np.empty((0, len(self.classes_))), *map(self._probabilities, self._batch(X).parts())]
        return np.vstack(tables)[:, np.argsort(self.task.labels)]

    def predict(self, X: Sequence[Item]) -> NDArray[np.str_]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _learn(self, batch: Batch, labels: Scores) -> Correction:
        predicted, reach, leverage = self._usual(batch), 1.0, 0.0
        if self.untaught:
            predicted, leverage = self.untaught.remember(batch), EDITOR_LEVERAGE
            self._conventions = conventions(predicted, labels)
            predicted = predicted @ self._conventions
            # Labels that all contradict the model were picked for that, and overstate how often it errs.
            reach = min(1, 0.5 + np.mean(predicted.argmax(axis=1) == labels.argmax(axis=1)))
        # On top of what ships, a second reading gains nothing, and spreads one-sided labels too far.
        correction = Correction(
            batch, predicted, labels, EDITOR_NOISE, reach, leverage, reads_twice=not self.untaught
        )
        correction.calibrate()
        return correction

    def _probabilities(self, batch: Batch) -> Scores:
        """In the task's order of categories."""
        rows = self.untaught.probabilities(batch) if self.untaught else self._usual(batch)
        return self._correction.revise(batch, rows @ self._conventions) if self._correction else rows

    def _usual(self, batch: Batch) -> Scores:
        return np.tile(self._frequencies, (len(batch), 1))

    def _batch(self, items: Sequence[Item]) -> Batch:
        return Batch(items, self.task, self.encoders)
