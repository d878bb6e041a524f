"""How sure a prediction must be before BINS learns from it."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_curve

from pipeline.categorize.classic.method import Table


def leads(scores: Table) -> Table:
    """Each class's score less the best of the others', which is positive only for the predicted class."""
    second, best = np.sort(scores)[:, -2:].T[:, :, None]
    return np.asarray(scores - np.where(scores == best, second, best))


def best_cutoff(confidence: Table, belongs: NDArray[np.bool_], beta: float) -> float:
    """The confidence from which on to accept items into a class, for the highest F-beta."""
    if not belongs.any():
        return np.inf
    precision, recall, cutoffs = precision_recall_curve(belongs, confidence)
    f_beta = (1 + beta**2) * precision * recall / np.maximum(beta**2 * precision + recall, 1e-12)
    return float(cutoffs[f_beta[:-1].argmax()])
