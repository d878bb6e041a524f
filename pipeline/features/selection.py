"""Correlation-based feature selection: features that foretell the class but not each other.

This is the subset merit of Weka's CfsSubsetEval, which HaCohen-Kerner et al. (2015) use, with symmetrical
uncertainty as the correlation. Where Weka discretizes by description length and searches best-first, a
feature here is split at its median, and the search goes forward until five steps in a row bring no gain.
Then, as in Weka, locally predictive features join: those more correlated with the class than with any chosen
feature.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, sparray
from scipy.special import entr
from scipy.stats import chi2

Floats = NDArray[np.float64]

CANDIDATES = 1000  # the features that say most about the class; no other has a chance
PATIENCE = 5
SIGNIFICANCE = 0.001  # that a locally predictive feature needs, in a G-test


def select(features: sparray, labels: NDArray[np.str_]) -> NDArray[np.intp]:
    """The chosen columns, in ascending order."""
    high = _above_median(csc_array(features))
    members = (labels[:, None] == np.unique(labels)).astype(np.float64)
    information, relevance = _correlations(high, members)
    candidates = np.argsort(-relevance, kind="stable")[:CANDIDATES]
    high, information, relevance = high[:, candidates], information[candidates], relevance[candidates]
    chosen = _search(high, relevance)
    likeness = np.max([_likeness(high, column) for column in chosen], axis=0)
    for column in np.flatnonzero(
        2 * len(labels) * information > chi2.isf(SIGNIFICANCE, members.shape[1] - 1)
    ):
        if relevance[column] > likeness[column] + 1e-9:
            chosen.append(int(column))
            likeness = np.maximum(likeness, _likeness(high, chosen[-1]))
    return np.sort(candidates[chosen])


def _above_median(features: csc_array) -> csc_array:
    high = features.astype(np.float64)
    high.data[:] = features.data > 0  # in a column of mostly zeros, as a word's is, the median is zero
    for column in np.flatnonzero(np.diff(features.indptr) > features.shape[0] / 2):
        cells = slice(*features.indptr[column : column + 2])
        zeros = np.zeros(features.shape[0] - len(features.data[cells]))
        high.data[cells] = features.data[cells] > np.median(np.append(features.data[cells], zeros))
    return high


def _search(high: csc_array, relevance: Floats) -> list[int]:
    chosen: list[int] = []
    overlap = np.zeros(len(relevance))  # each feature's summed correlation with the chosen ones
    foretold = redundant = best_merit = 0.0
    best_size = 0
    while len(chosen) < min(best_size + PATIENCE, len(relevance)):
        merits = (foretold + relevance) / np.sqrt(len(chosen) + 1 + 2 * (redundant + overlap))
        merits[chosen] = -1
        added = int(merits.argmax())
        chosen.append(added)
        foretold, redundant = foretold + relevance[added], redundant + overlap[added]
        if merits[added] > best_merit + 1e-9:
            best_merit, best_size = merits[added], len(chosen)
        overlap += _likeness(high, added)
    return chosen[: max(best_size, 1)]


def _likeness(high: csc_array, column: int) -> Floats:
    side = high[:, [column]].toarray()
    return _correlations(high, np.hstack([side, 1 - side]))[1]


def _correlations(high: csc_array, members: Floats) -> tuple[Floats, Floats]:
    """Each feature's mutual information, and its symmetrical uncertainty, with a grouping of the items."""
    sizes, counts = members.sum(axis=0), high.T @ members
    joint = np.stack([counts, sizes - counts], axis=1) / len(members)
    apart = entr(joint.sum(axis=2)).sum(axis=1) + entr(sizes / len(members)).sum()
    information = apart - entr(joint).sum(axis=(1, 2))
    return information, 2 * information / np.maximum(apart, 1e-12)
