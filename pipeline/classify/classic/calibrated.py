"""The base class of the methods that vectorize samples, score each class and calibrate the scores."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import sparray
from scipy.special import softmax

from pipeline.classify.classic.base import ClassicClassifier, Labels, expand_columns
from pipeline.classify.classic.calibration import Rows, fit_inverse_temperature, score_held_out
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample
from pipeline.features.ngrams import WordCounts

Vectors: TypeAlias = sparray | np.ndarray
Vectorize = Callable[[Sequence[Sample]], Vectors]

MAX_SPREAD_SAMPLES = 100  # training samples whose own scores help to estimate the usual spread of scores


class CalibratedClassifier(ClassicClassifier):
    """A sample whose vector is all zeros has no usable features, and gets the class priors."""

    @abstractmethod
    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        """Fits a vectorizer to the samples, and never to their labels."""

    @abstractmethod
    def _train(self, vectors: Vectors, labels: Labels) -> Any:
        """Returns a fitted classifier. The labels have at least two classes."""

    def _score(self, classifier: Any, vectors: Vectors) -> Scores:
        scores = classifier.decision_function(vectors)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else np.asarray(scores)

    def _fit_word_vectorizer(self, counts: WordCounts, samples: Sequence[Sample]) -> Vectorize:
        counts.fit([self.context.text(sample) for sample in samples])
        return lambda samples: counts.transform([self.context.text(sample) for sample in samples])

    def margins(self, X: Sequence[Sample]) -> Scores:
        """Returns half the best score's lead, which for a binary SVM is the distance from its hyperplane."""
        margins = np.zeros(len(X))
        rows, scores = self._score_samples(X)
        if len(rows):
            margins[rows] = np.ptp(np.sort(scores)[:, -2:], axis=1) / 2
        return margins

    def _fit(self, samples: list[Sample], labels: Labels) -> None:
        class_counts = np.unique(labels, return_counts=True)[1]
        self.class_priors_ = (class_counts + 1) / (len(labels) + len(self.classes_))
        self.vectorize_ = self._fit_vectorizer(samples)
        vectors = self.vectorize_(samples)
        rows = nonzero_rows(vectors)
        vectors, labels = vectors[rows], labels[rows]
        self.scored_classes_, true_columns = np.unique(labels, return_inverse=True)
        self.classifier_: Any = self._train(vectors, labels) if len(self.scored_classes_) > 1 else None
        if self.classifier_ is not None:
            tested, scores = score_held_out(
                labels,
                lambda train, test: self._score(self._train(vectors[train], labels[train]), vectors[test]),
            )
            typical = np.vstack([scores, self._score(self.classifier_, vectors[:MAX_SPREAD_SAMPLES])])
            spread = max(np.sqrt(typical.var(axis=1).mean()), 1e-2)
            self.inverse_temperature_ = fit_inverse_temperature(scores, true_columns[tested], spread)

    def _predict_proba(self, samples: list[Sample]) -> Scores:
        probabilities = np.tile(self.class_priors_, (len(samples), 1))
        rows, scores = self._score_samples(samples)
        if len(rows):
            probabilities[rows] = expand_columns(
                softmax(self.inverse_temperature_ * scores, axis=1), self.scored_classes_, self.classes_
            )
        return probabilities

    def _score_samples(self, samples: Sequence[Sample]) -> tuple[Rows, Scores]:
        """Returns the rows of the samples that can be scored, and their scores."""
        if self.classifier_ is not None and len(samples):
            vectors = self.vectorize_(samples)
            if len(rows := nonzero_rows(vectors)):
                return rows, self._score(self.classifier_, vectors[rows]).astype(np.float64)
        return np.empty(0, np.intp), np.empty((0, len(self.scored_classes_)))


def nonzero_rows(vectors: Vectors) -> Rows:
    return np.flatnonzero((vectors != 0).sum(axis=1))
