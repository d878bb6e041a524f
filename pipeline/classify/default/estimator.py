"""The default method as a scikit-learn classifier."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from pipeline.classify.default.batch import PredictedBatch, SampleBatch
from pipeline.classify.default.prior import WeakLabelPrior
from pipeline.classify.default.relabelling import estimate_relabelling_matrix
from pipeline.classify.default.representativeness import estimate_representativeness
from pipeline.classify.default.residuals import ResidualRegressor
from pipeline.classify.default.scorers import one_hot
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

EDITOR_NOISE = 0.4
# The first of each pair is for one-sided labels, and the second for a fair sample.
EDITOR_GLOBAL_WEIGHTS, EDITOR_LOGIT_WEIGHTS = (0.25, 1.0), (1.0, 3.0)
MIN_LABELS_PER_LANGUAGE = 20  # from which the labels stand in for an encoder that covers the language
GUESS_WEIGHT = 0.01  # a guess keeps its order of categories, but is otherwise a tie


class DefaultClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Adjusts the predictions of `prior` to the labels given to `fit`, of which there may be none.

    Without a prior, only those labels count.
    """

    def __init__(self, task: Task, encoders: Encoders, prior: WeakLabelPrior | None = None) -> None:
        self.task = task
        self.encoders = encoders
        self.prior = prior

    def fit(self, X: Sequence[Sample], y: Sequence[str]) -> Self:
        check_consistent_length(X, y)
        if unknown := sorted(set(map(str, y)) - set(self.task.labels)):
            raise UnusableInputError(f"{unknown[0]!r} is not one of: {', '.join(self.task.labels)}.")
        self.classes_ = np.array(sorted(self.task.labels))
        labels = one_hot(y, self.task.labels)
        self._frequencies = (labels.sum(axis=0) + 1) / (len(labels) + len(self.classes_))
        self._relabelling = np.eye(len(self.classes_))
        batch = self._make_batch(X)
        self._label_counts = Counter(batch.main_texts.languages)
        self._residuals = self._fit_residuals(batch, labels) if len(X) else None
        return self

    def predict_proba(self, X: Sequence[Sample]) -> Scores:
        check_is_fitted(self)
        chunks = map(self._predict_batch, self._make_batch(X).iter_chunks())
        return np.vstack([np.empty((0, len(self.classes_))), *chunks])[:, np.argsort(self.task.labels)]

    def predict(self, X: Sequence[Sample]) -> NDArray[np.str_]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _fit_residuals(self, batch: SampleBatch, labels: Scores) -> ResidualRegressor:
        if self.prior:
            return self._fit_prior_residuals(
                self.prior.predict_and_cache(batch), labels, self.prior.untouched
            )
        # With a prior, the prompt embeddings gain nothing, and spread one-sided labels too far.
        predicted = self._tile_frequencies(batch)
        residuals = ResidualRegressor(batch, predicted, labels, EDITOR_NOISE, use_prompt_embeddings=True)
        residuals.calibrate()
        return residuals

    def _fit_prior_residuals(
        self, labelled: PredictedBatch, labels: Scores, untouched: PredictedBatch
    ) -> ResidualRegressor:
        # Nearly every article is confidently news, so corrections look systematic when they are not.
        is_genre = self.task.subject == "article"
        if not is_genre:
            self._relabelling = estimate_relabelling_matrix(labelled, labels, untouched)
        predicted = labelled.probabilities @ self._relabelling
        # Labels that all contradict the model were picked for that reason, and overstate its errors.
        agreement = float(np.mean(predicted.argmax(axis=1) == labels.argmax(axis=1)))
        global_weight = agreement if is_genre else min(1, 0.5 + agreement)
        # Only a fair sample of the archive shows how common each category is, or how sure the model may be.
        representativeness = estimate_representativeness(labels, untouched.probabilities @ self._relabelling)
        global_weight *= float(np.interp(representativeness, (0, 1), EDITOR_GLOBAL_WEIGHTS))
        logit_weight = float(np.interp(representativeness, (0, 1), EDITOR_LOGIT_WEIGHTS))
        residuals = ResidualRegressor(
            labelled.batch, predicted, labels, EDITOR_NOISE, global_weight, logit_weight
        )
        residuals.center(untouched.batch, 1 - representativeness)
        residuals.calibrate(representativeness)
        return residuals

    def _predict_batch(self, batch: SampleBatch) -> Scores:
        """Returns the columns in the task's order of categories."""
        rows = self.prior.predict_proba(batch) if self.prior else self._tile_frequencies(batch)
        if self._residuals:
            rows = self._residuals.adjust(batch, rows @ self._relabelling)
        if self.prior:
            counts = np.array([self._label_counts[language] for language in batch.main_texts.languages])
            guesses = self.prior.find_guesses(batch) & (counts < MIN_LABELS_PER_LANGUAGE)
            rows[guesses] = GUESS_WEIGHT * rows[guesses] + (1 - GUESS_WEIGHT) / rows.shape[1]
        return rows

    def _tile_frequencies(self, batch: SampleBatch) -> Scores:
        return np.tile(self._frequencies, (len(batch), 1))

    def _make_batch(self, samples: Sequence[Sample]) -> SampleBatch:
        return SampleBatch(samples, self.task, self.encoders)
