"""Correlation-based feature selection: features that predict the class but not each other.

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

MAX_CANDIDATES = 1000  # only the features that say most about the class are searched
MAX_STEPS_WITHOUT_GAIN = 5
SIGNIFICANCE = 0.001  # the level that a locally predictive feature must reach in a G-test


def select_features(features: sparray, labels: NDArray[np.str_]) -> NDArray[np.intp]:
    """Returns the selected columns, in ascending order."""
    binary = _above_median(csc_array(features))
    one_hot = (labels[:, None] == np.unique(labels)).astype(np.float64)
    information, relevance = _correlations(binary, one_hot)
    candidates = np.argsort(-relevance, kind="stable")[:MAX_CANDIDATES]
    binary, information, relevance = binary[:, candidates], information[candidates], relevance[candidates]
    chosen = _forward_search(binary, relevance)
    redundancy = np.max([_correlation_with(binary, column) for column in chosen], axis=0)
    for column in np.flatnonzero(
        2 * len(labels) * information > chi2.isf(SIGNIFICANCE, one_hot.shape[1] - 1)
    ):
        if relevance[column] > redundancy[column] + 1e-9:
            chosen.append(int(column))
            redundancy = np.maximum(redundancy, _correlation_with(binary, chosen[-1]))
    return np.sort(candidates[chosen])


def _above_median(features: csc_array) -> csc_array:
    binary = features.astype(np.float64)
    binary.data[:] = features.data > 0  # in a column of mostly zeros, as a word's is, the median is zero
    for column in np.flatnonzero(np.diff(features.indptr) > features.shape[0] / 2):
        cells = slice(*features.indptr[column : column + 2])
        zeros = np.zeros(features.shape[0] - len(features.data[cells]))
        binary.data[cells] = features.data[cells] > np.median(np.append(features.data[cells], zeros))
    return binary


def _forward_search(binary: csc_array, relevance: Floats) -> list[int]:
    chosen: list[int] = []
    overlap = np.zeros(len(relevance))  # each feature's summed correlation with the chosen ones
    total_relevance = total_redundancy = best_merit = 0.0
    best_size = 0
    while len(chosen) < min(best_size + MAX_STEPS_WITHOUT_GAIN, len(relevance)):
        merits = (total_relevance + relevance) / np.sqrt(len(chosen) + 1 + 2 * (total_redundancy + overlap))
        merits[chosen] = -1
        added = int(merits.argmax())
        chosen.append(added)
        total_relevance, total_redundancy = (
            total_relevance + relevance[added],
            total_redundancy + overlap[added],
        )
        if merits[added] > best_merit + 1e-9:
            best_merit, best_size = merits[added], len(chosen)
        overlap += _correlation_with(binary, added)
    return chosen[: max(best_size, 1)]


def _correlation_with(binary: csc_array, column: int) -> Floats:
    values = binary[:, [column]].toarray()
    return _correlations(binary, np.hstack([values, 1 - values]))[1]


def _correlations(binary: csc_array, one_hot: Floats) -> tuple[Floats, Floats]:
    """Returns each feature's mutual information and symmetrical uncertainty with a grouping of samples."""
    sizes, counts = one_hot.sum(axis=0), binary.T @ one_hot
    joint = np.stack([counts, sizes - counts], axis=1) / len(one_hot)
    marginal_entropy = entr(joint.sum(axis=2)).sum(axis=1) + entr(sizes / len(one_hot)).sum()
    information = marginal_entropy - entr(joint).sum(axis=(1, 2))
    return information, 2 * information / np.maximum(marginal_entropy, 1e-12)
