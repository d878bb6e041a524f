"""A method that turns items into vectors, scores those for each class, and calibrates the scores."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import sparray
from scipy.special import softmax

from pipeline.categorize.classic.calibration import Rows, held_out, sharpness
from pipeline.categorize.classic.method import Labels, Method, Table, widened
from pipeline.categorize.records import Item
from pipeline.features.ngrams import WordCounts

Vectors: TypeAlias = sparray | np.ndarray
Vectorize = Callable[[Sequence[Item]], Vectors]

SPREAD_ITEMS = 100  # training items whose own scores help to show how far scores usually spread


class Scorer(Method):
    """An item whose vector is all zeros has nothing for the method to read, and gets the classes' shares."""

    @abstractmethod
    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        """Learns what it needs from the items, but never from their labels."""

    @abstractmethod
    def _train(self, vectors: Vectors, labels: Labels) -> Any:
        """A fitted classifier, given at least two classes."""

    def _score(self, classifier: Any, vectors: Vectors) -> Table:
        scores = classifier.decision_function(vectors)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else np.asarray(scores)

    def _word_vectorizer(self, counts: WordCounts, items: Sequence[Item]) -> Vectorize:
        counts.fit([self.context.text(item) for item in items])
        return lambda items: counts.transform([self.context.text(item) for item in items])

    def margins(self, X: Sequence[Item]) -> Table:
        """Half the lead of the best score: for a two-class SVM, the distance from its hyperplane."""
        margins = np.zeros(len(X))
        rows, scores = self._scores(X)
        if len(rows):
            margins[rows] = np.ptp(np.sort(scores)[:, -2:], axis=1) / 2
        return margins

    def _fit(self, items: list[Item], labels: Labels) -> None:
        self.shares_ = (np.unique(labels, return_counts=True)[1] + 1) / (len(labels) + len(self.classes_))
        self.vectorize_ = self._vectorizer(items)
        vectors = self.vectorize_(items)
        rows = readable(vectors)
        vectors, labels = vectors[rows], labels[rows]
        self.scored_, truth = np.unique(labels, return_inverse=True)
        self.classifier_: Any = self._train(vectors, labels) if len(self.scored_) > 1 else None
        if self.classifier_ is not None:
            tested, scores = held_out(
                labels,
                lambda train, test: self._score(self._train(vectors[train], labels[train]), vectors[test]),
            )
            typical = np.vstack([scores, self._score(self.classifier_, vectors[:SPREAD_ITEMS])])
            spread = max(np.sqrt(typical.var(axis=1).mean()), 1e-2)
            self.sharpness_ = sharpness(scores, truth[tested], spread)

    def _probabilities(self, items: list[Item]) -> Table:
        table = np.tile(self.shares_, (len(items), 1))
        rows, scores = self._scores(items)
        if len(rows):
            table[rows] = widened(softmax(self.sharpness_ * scores, axis=1), self.scored_, self.classes_)
        return table

    def _scores(self, items: Sequence[Item]) -> tuple[Rows, Table]:
        """The rows of the items that can be scored, and their scores."""
        if self.classifier_ is not None and len(items):
            vectors = self.vectorize_(items)
            if len(rows := readable(vectors)):
                return rows, self._score(self.classifier_, vectors[rows]).astype(np.float64)
        return np.empty(0, np.intp), np.empty((0, len(self.scored_)))


def readable(vectors: Vectors) -> Rows:
    return np.flatnonzero((vectors != 0).sum(axis=1))
