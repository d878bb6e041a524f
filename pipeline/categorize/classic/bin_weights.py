"""The arithmetic of BINS: word weights that are estimated a bin at a time."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from pipeline.categorize.classic.calibration import deal
from pipeline.categorize.classic.method import Labels, Table

# From the items of one half, their labels and all the classes, a further count to bin by: (class, word).
ExtraCounts = Callable[[csr_array, Labels, Labels], Table]

PRIOR_SIGHTINGS = 100.0  # a bin needs as many in the other half to move halfway from what its counts suggest
UNSEEN = 0.1  # the sightings expected of a word that the first half lacks


class BinWeights:
    """Naive Bayes with a log-likelihood for each class and word, from its bin and from its own count.

    `schedule` gives the share of a word's own weight by its count in the class; the last holds from there on.
    """

    def __init__(
        self, counts: csr_array, labels: Labels, schedule: Sequence[float], extra: ExtraCounts | None = None
    ) -> None:
        classes, present = np.unique(labels), counts.sign()
        members = (classes[:, None] == labels).astype(np.float64)
        first = deal(labels, 2) == 0
        binned = np.zeros((len(classes), counts.shape[1]))
        for half in first, ~first:
            assigning, estimating = (members * half) @ present, (members * ~half) @ present
            further = extra(counts[half], labels[half], classes) if extra else np.zeros_like(binned)
            bins = assign_bins(assigning, int(half.sum()), further)
            binned += _likelihoods(bins, assigning, estimating) / 2
        evidence = members @ present
        own = normalize(evidence, "l1")
        share = np.asarray(schedule)[np.minimum(evidence, len(schedule) - 1).astype(np.intp)]
        self.weights: Table = np.log(own**share * binned ** (1 - share))
        self.priors = np.log(members.mean(axis=1))

    def decision_function(self, counts: csr_array) -> Table:
        return np.asarray(counts.log1p() / np.log(2) @ self.weights.T + self.priors)


def assign_bins(counts: Table, items: int, further: Table) -> NDArray[np.intp]:
    """A bin for each class and word, by its count in the class, its IDF, and any further count's size."""
    idf = np.log2((items + 1) / (counts.sum(axis=0) + 0.5))
    features = np.array(np.broadcast_arrays(counts, idf, np.ceil(np.log2(1 + further))), np.intp)
    keys = np.ravel_multi_index(tuple(features), features.max(axis=(1, 2)) + 1)
    return np.unique(keys, return_inverse=True)[1]


def _likelihoods(bins: NDArray[np.intp], assigning: Table, estimating: Table) -> Table:
    """Each word gets the mean rate of its bin in the estimating half."""
    # A word that other classes use is likelier in this one too than a word that nobody has used.
    expected = normalize(assigning + assigning.mean(axis=0) + UNSEEN, "l1")
    expected *= estimating.sum(axis=1, keepdims=True) + 1
    rates = []
    for of_class, foreseen, seen in zip(bins, expected, estimating, strict=True):
        size, due, found = (np.bincount(of_class, weights)[of_class] for weights in (None, foreseen, seen))
        rates.append(due / size * (found + PRIOR_SIGHTINGS) / (due + PRIOR_SIGHTINGS))
    return np.asarray(normalize(np.array(rates), "l1"))
