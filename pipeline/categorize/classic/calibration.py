"""Scores for items that a model has not seen, and the temperature that makes scores into probabilities.

scikit-learn's own calibration refuses a class with fewer items than folds, which every new archive has.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from pipeline.categorize.classic.method import Labels, Table

Rows = NDArray[np.intp]

FOLDS = 3


def deal(labels: Labels, hands: int) -> Rows:
    """A hand for each item, with every class spread evenly."""
    hand = np.empty(len(labels), np.intp)
    hand[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % hands
    return hand


def held_out(labels: Labels, score: Callable[[Rows, Rows], Table]) -> tuple[Rows, Table]:
    """The rows that could be held out, and what `score(training rows, test rows)` gave them.

    The only item of a class always trains, so that every fold knows every class.
    """
    classes, index, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    fold = np.where(sizes[index] > 1, deal(labels, FOLDS), -1)
    splits = [(np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for n in range(FOLDS) if n in fold]
    if not splits:
        return np.empty(0, np.intp), np.empty((0, len(classes)))
    return np.concatenate([test for _, test in splits]), np.vstack([score(*split) for split in splits])


def sharpness(scores: Table, truth: Rows, spread: float) -> float:
    """The factor under which the softmax of held-out scores best foretells their true columns.

    As in Platt's scaling, the targets stop short of certainty by as much as the labels are few. A weak prior
    holds the factor near one over the scores' usual `spread`, which is all there is to go by at first.
    """
    count, classes = scores.shape
    doubt = classes / (count + 2 * classes)
    targets = (1 - doubt) * np.eye(classes)[truth] + doubt / classes

    def loss(exponent: float) -> float:
        return float(
            exponent**2 / 2 - (targets * log_softmax(np.exp(exponent) * scores / spread, axis=1)).sum()
        )

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 5), method="bounded").x) / spread)
