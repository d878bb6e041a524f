"""Learns where a model is wrong, by Gaussian-process regression on its errors.

Far from every label the correction fades to nothing, so a few labels, or wrong ones, act only on their like.
See Rasmussen and Williams, Gaussian Processes for Machine Learning, sections 2.7 and 5.4.2.
"""

from math import ceil

import numpy as np
from scipy.linalg import inv
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from pipeline.categorize.default.batch import Batch, Scores
from pipeline.categorize.default.kernel import Kernel
from pipeline.encoders import Matrix

# The cost is cubic, so more labels than this are dealt out to several processes whose answers are averaged.
MOST_ROWS = 3500
FLOOR = 0.1  # no shift takes a probability below this part of what it was
NEAR = 0.6, 1.2  # in the kernel's units: from the same topic to the same event
SHARPNESS = 0.8, 5  # its bounds
DOUBT = 3  # how firmly sharpness is held at one until labels show otherwise


class Correction:
    """`noise` is the variance of a target: the more there is, the more it takes to move the model.

    `reach` is the part of a correction that applies to items unlike any single labelled one.
    `leverage` also moves the log odds by it, which tips doubtful items and hardly touches sure ones.
    `reads_twice` also compares short texts by their second reading, which is slow.
    """

    def __init__(
        self,
        batch: Batch,
        predicted: Scores,
        targets: Scores,
        noise: float,
        reach: float = 1,
        leverage: float = 0,
        reads_twice: bool = False,
    ) -> None:
        self._reach, self._leverage, self._sharpness = reach, leverage, 1.0
        self._processes: list[tuple[Kernel, Scores]] = []
        errors, held_out = targets - predicted, np.zeros_like(targets)
        parts = ceil(len(batch) / MOST_ROWS)
        for rows in np.array_split(np.random.default_rng(0).permutation(len(batch)), parts):
            kernel = Kernel(part := batch.take(rows), reads_twice)
            covariance = kernel(part)
            covariance[np.diag_indices(len(part))] += noise
            precision = inv(covariance, overwrite_a=True, assume_a="pos")
            weights = precision @ errors[rows].astype(precision.dtype)
            self._processes.append((kernel, weights))
            held_out[rows] = errors[rows] - weights / np.diag(precision)[:, None]
        self._left_out = self._log_odds(predicted, reach * held_out), targets

    def calibrate(self) -> None:
        """Scales the confidences to suit the targets, each as it is predicted from all the others."""
        odds, targets = self._left_out

        def loss(sharpness: float) -> float:
            return float(DOUBT * np.log(sharpness) ** 2 - (targets * log_softmax(sharpness * odds, 1)).sum())

        self._sharpness = minimize_scalar(loss, bounds=SHARPNESS).x

    def revise(self, batch: Batch, predicted: Scores) -> Scores:
        change = np.mean(
            [self._change(kernel(batch), weights) for kernel, weights in self._processes], axis=0
        )
        return np.asarray(softmax(self._sharpness * self._log_odds(predicted, change), axis=1))

    def _change(self, similarity: Matrix, weights: Scores) -> Scores:
        nearest = similarity.max(axis=1, keepdims=True)
        return np.asarray(np.interp(nearest, NEAR, (self._reach, 1)) * (similarity @ weights))

    def _log_odds(self, predicted: Scores, change: Scores) -> Scores:
        shifted = np.maximum(predicted + change, FLOOR * predicted)
        return np.log(shifted + np.finfo(float).tiny) + self._leverage * change
