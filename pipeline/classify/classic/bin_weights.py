"""The arithmetic of BINS: word weights that are estimated a bin at a time."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibration import assign_stratified_folds
from pipeline.classify.protocols import Scores

# Given one half's word counts, its labels and all the classes, this returns an extra count to bin by, with
# shape (classes, words).
ExtraCounts = Callable[[csr_array, Labels, Labels], Scores]

BIN_PSEUDO_COUNT = 100.0  # a bin needs this count in the other half to move halfway from its expected rate
UNSEEN_WORD_COUNT = 0.1  # the expected count of a word that the first half lacks


class BinWeights:
    """Naive Bayes with a log-likelihood for each class and word, from its bin and from its own count.

    `schedule` gives the share of a word's own weight by its count in the class; the last holds from there on.
    """

    def __init__(
        self, counts: csr_array, labels: Labels, schedule: Sequence[float], extra: ExtraCounts | None = None
    ) -> None:
        classes, present = np.unique(labels), counts.sign()
        membership = (classes[:, None] == labels).astype(np.float64)
        first = assign_stratified_folds(labels, 2) == 0
        bin_likelihoods = np.zeros((len(classes), counts.shape[1]))
        for half in first, ~first:
            assigning, estimating = (membership * half) @ present, (membership * ~half) @ present
            extra_counts = (
                extra(counts[half], labels[half], classes) if extra else np.zeros_like(bin_likelihoods)
            )
            bins = assign_bins(assigning, int(half.sum()), extra_counts)
            bin_likelihoods += _estimate_bin_likelihoods(bins, assigning, estimating) / 2
        class_counts = membership @ present
        word_likelihoods = normalize(class_counts, "l1")
        share = np.asarray(schedule)[np.minimum(class_counts, len(schedule) - 1).astype(np.intp)]
        self.weights: Scores = np.log(word_likelihoods**share * bin_likelihoods ** (1 - share))
        self.priors = np.log(membership.mean(axis=1))

    def decision_function(self, counts: csr_array) -> Scores:
        return np.asarray(counts.log1p() / np.log(2) @ self.weights.T + self.priors)


def assign_bins(counts: Scores, sample_count: int, extra_counts: Scores) -> NDArray[np.intp]:
    """Returns a bin for each class and word, by its count in the class, its IDF and its extra count."""
    idf = np.log2((sample_count + 1) / (counts.sum(axis=0) + 0.5))
    features = np.array(np.broadcast_arrays(counts, idf, np.ceil(np.log2(1 + extra_counts))), np.intp)
    keys = np.ravel_multi_index(tuple(features), features.max(axis=(1, 2)) + 1)
    return np.unique(keys, return_inverse=True)[1]


def _estimate_bin_likelihoods(bins: NDArray[np.intp], assigning: Scores, estimating: Scores) -> Scores:
    """Gives each word the mean rate of its bin in the estimating half."""
    # A word that other classes use is likelier in this one too than a word that nobody has used.
    expected = normalize(assigning + assigning.mean(axis=0) + UNSEEN_WORD_COUNT, "l1")
    expected *= estimating.sum(axis=1, keepdims=True) + 1
    rates = []
    for class_bins, class_expected, class_observed in zip(bins, expected, estimating, strict=True):
        size, bin_expected, bin_observed = (
            np.bincount(class_bins, weights)[class_bins] for weights in (None, class_expected, class_observed)
        )
        rates.append(
            bin_expected / size * (bin_observed + BIN_PSEUDO_COUNT) / (bin_expected + BIN_PSEUDO_COUNT)
        )
    return np.asarray(normalize(np.array(rates), "l1"))
