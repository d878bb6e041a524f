"""Learns where a model is wrong, by Gaussian-process (GP) regression on its residuals.

Far from every labelled sample the predicted residual fades to zero, so a few labels, or wrong ones, affect
only similar samples. See Rasmussen and Williams, Gaussian Processes for Machine Learning, sections 2.7 and
5.4.2.
"""

from math import ceil

import numpy as np
from scipy.linalg import inv
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from pipeline.classify.default.batch import SampleBatch
from pipeline.classify.default.kernel import SampleKernel
from pipeline.classify.protocols import Scores
from pipeline.encoders import Matrix

# The cost is cubic, so more samples than this are split among several GPs, whose predictions are averaged.
MAX_SAMPLES_PER_GP = 3500
MIN_PROBABILITY_RATIO = 0.1  # no adjustment takes a probability below this fraction of what it was
SIMILARITY_RANGE = 0.6, 1.2  # in the kernel's units, from the same topic to the same event
INVERSE_TEMPERATURE_BOUNDS = 0.8, 5
CENTERING_PRIOR = 2  # samples with no residual, so that a tiny batch does not cancel what was learned
TEMPERATURE_PENALTY = 3  # how firmly the temperature is held at one until labels show otherwise


class ResidualRegressor:
    """Fits the difference between `targets` and `predicted`, and adds it to later predictions.

    `noise` is the variance of a target: the higher it is, the more labels it takes to move the model.
    `global_weight` is the fraction of a residual that applies to samples unlike any single labelled one.
    `logit_weight` also adds the residual to the logits, which flips uncertain samples and hardly touches
    confident ones. `use_prompt_embeddings` also compares short texts with the image model, which is slow.
    """

    def __init__(
        self,
        batch: SampleBatch,
        predicted: Scores,
        targets: Scores,
        noise: float,
        global_weight: float = 1,
        logit_weight: float = 0,
        use_prompt_embeddings: bool = False,
    ) -> None:
        self._global_weight, self._logit_weight, self._inverse_temperature = global_weight, logit_weight, 1.0
        self._gps: list[tuple[SampleKernel, Scores]] = []
        self._offset = np.zeros(targets.shape[1])
        residuals, held_out = targets - predicted, np.zeros_like(targets)
        gp_count = ceil(len(batch) / MAX_SAMPLES_PER_GP)
        for rows in np.array_split(np.random.default_rng(0).permutation(len(batch)), gp_count):
            kernel = SampleKernel(part := batch.take(rows), use_prompt_embeddings)
            covariance = kernel(part)
            covariance[np.diag_indices(len(part))] += noise
            precision = inv(covariance, overwrite_a=True, assume_a="pos")
            weights = precision @ residuals[rows].astype(precision.dtype)
            self._gps.append((kernel, weights))
            held_out[rows] = residuals[rows] - weights / np.diag(precision)[:, None]
        self._leave_one_out = self._adjusted_logits(predicted, global_weight * held_out), targets

    def center(self, batch: SampleBatch, strength: float) -> None:
        """Subtracts that fraction of the batch's mean residual from every later one.

        Residuals then say which samples belong in a category, but not that it is more common as a whole.
        """
        if len(batch):
            self._offset = (
                strength * self._predict_residuals(batch).sum(axis=0) / (len(batch) + CENTERING_PRIOR)
            )

    def calibrate(self, strength: float = 1) -> None:
        """Moves the temperature by that fraction to what fits the targets' leave-one-out predictions."""
        logits, targets = self._leave_one_out

        def loss(inverse_temperature: float) -> float:
            penalty = TEMPERATURE_PENALTY * np.log(inverse_temperature) ** 2
            return float(penalty - (targets * log_softmax(inverse_temperature * logits, 1)).sum())

        self._inverse_temperature = minimize_scalar(loss, bounds=INVERSE_TEMPERATURE_BOUNDS).x ** strength

    def adjust(self, batch: SampleBatch, predicted: Scores) -> Scores:
        logits = self._adjusted_logits(predicted, self._predict_residuals(batch) - self._offset)
        return np.asarray(softmax(self._inverse_temperature * logits, axis=1))

    def _predict_residuals(self, batch: SampleBatch) -> Scores:
        by_gp = [self._weigh_similarities(kernel(batch), weights) for kernel, weights in self._gps]
        return np.asarray(np.mean(by_gp, axis=0))

    def _weigh_similarities(self, similarity: Matrix, weights: Scores) -> Scores:
        max_similarity = similarity.max(axis=1, keepdims=True)
        scale = np.interp(max_similarity, SIMILARITY_RANGE, (self._global_weight, 1))
        return np.asarray(scale * (similarity @ weights))

    def _adjusted_logits(self, predicted: Scores, residuals: Scores) -> Scores:
        shifted = np.maximum(predicted + residuals, MIN_PROBABILITY_RATIO * predicted)
        return np.log(shifted + np.finfo(float).tiny) + self._logit_weight * residuals
