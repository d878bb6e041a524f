"""Correlation-based feature selection: features that foretell the class but not each other.

This is the subset merit of Weka's CfsSubsetEval, which HaCohen-Kerner et al. (2015) use, with symmetrical
uncertainty as the correlation. Where Weka discretizes by description length and searches best-first, a feature
here is split at its median, and the search goes forward until five steps in a row bring no gain.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, sparray
from scipy.special import entr

CANDIDATES = 1000  # the features that say most about the class; no other has a chance
PATIENCE = 5


def select(features: sparray, labels: NDArray[np.str_]) -> NDArray[np.intp]:
    """The chosen columns, in ascending order."""
    high = _above_median(csc_array(features))
    members = (labels[:, None] == np.unique(labels)).astype(np.float64)
    relevance = _uncertainty(high.T @ members, members.sum(axis=0))
    candidates = np.argsort(-relevance, kind="stable")[:CANDIDATES]
    return np.sort(candidates[_search(high[:, candidates], relevance[candidates])])


def _above_median(features: csc_array) -> csc_array:
    # In a column that is mostly zeros, as a word's is, the median is zero.
    high = features.astype(np.float64)
    high.data[:] = features.data > 0
    full = np.diff(features.indptr) > features.shape[0] / 2
    for column in np.flatnonzero(full):
        cells = slice(*features.indptr[column : column + 2])
        high.data[cells] = features.data[cells] > np.median(features.data[cells])
    return high


def _search(high: csc_array, relevance: NDArray[np.float64]) -> list[int]:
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
        column = high[:, [added]].toarray()
        sides = np.hstack([column, 1 - column])
        overlap += _uncertainty(high.T @ sides, sides.sum(axis=0))
    return chosen[: max(best_size, 1)]


def _uncertainty(high: NDArray[np.float64], sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Symmetrical uncertainty of each feature with a grouping, from how often it is high in each group."""
    joint = np.stack([high, sizes - high], axis=1) / sizes.sum()
    apart = entr(joint.sum(axis=2)).sum(axis=1) + entr(sizes / sizes.sum()).sum()
    return np.asarray(2 * (apart - entr(joint).sum(axis=(1, 2))) / np.maximum(apart, 1e-12))
