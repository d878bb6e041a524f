"""Held-out scores, and the temperature that turns scores into probabilities.

scikit-learn's own calibration refuses a class with fewer samples than folds, which every new archive has.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from pipeline.classify.classic.base import Labels
from pipeline.classify.protocols import Scores

Rows = NDArray[np.intp]

FOLDS = 3


def assign_stratified_folds(labels: Labels, fold_count: int) -> Rows:
    """Returns a fold number for each sample, with every class spread evenly over the folds."""
    fold = np.empty(len(labels), np.intp)
    fold[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % fold_count
    return fold


def score_held_out(labels: Labels, score: Callable[[Rows, Rows], Scores]) -> tuple[Rows, Scores]:
    """Returns the rows that could be held out, and what `score(training rows, test rows)` gave them.

    The only sample of a class is never held out, so that every fold trains on every class.
    """
    classes, index, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    fold = np.where(sizes[index] > 1, assign_stratified_folds(labels, FOLDS), -1)
    splits = [(np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for n in range(FOLDS) if n in fold]
    if not splits:
        return np.empty(0, np.intp), np.empty((0, len(classes)))
    return np.concatenate([test for _, test in splits]), np.vstack([score(*split) for split in splits])


def fit_inverse_temperature(scores: Scores, true_columns: Rows, spread: float) -> float:
    """Returns the factor under which the softmax of held-out scores best predicts their true columns.

    As in Platt's scaling, the targets are smoothed, and more so the fewer the labels are. A weak prior holds
    the factor near one over the scores' usual `spread`, which is all there is to go by at first.
    """
    count, classes = scores.shape
    smoothing = classes / (count + 2 * classes)
    targets = (1 - smoothing) * np.eye(classes)[true_columns] + smoothing / classes

    def loss(exponent: float) -> float:
        return float(
            exponent**2 / 2 - (targets * log_softmax(np.exp(exponent) * scores / spread, axis=1)).sum()
        )

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 5), method="bounded").x) / spread)
