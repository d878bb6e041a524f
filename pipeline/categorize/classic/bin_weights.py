"""The arithmetic of BINS: word weights that are estimated a bin at a time."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from pipeline.categorize.classic.calibration import deal
from pipeline.categorize.classic.method import Labels, Table

# From the items of one half, their labels and all classes, a further count to bin by: (class, word).
ExtraCounts = Callable[[csr_array, Labels, Labels], Table]

PRIOR_SIGHTINGS = 1.0


class BinWeights:
    """Naive Bayes over the words that items contain, with a log-likelihood for each class and word.

    `schedule` gives the share of a word's own weight by its count in the class; the last holds from there on.
    """

    def __init__(
        self,
        counts: csr_array,
        labels: Labels,
        schedule: Sequence[float],
        extra: ExtraCounts | None = None,
    ) -> None:
        present = counts.sign()
        self.classes = np.unique(labels)
        members = (self.classes[:, None] == labels).astype(np.float64)
        first = deal(labels, 2) == 0
        binned = np.zeros((len(self.classes), counts.shape[1]))
        for half in first, ~first:
            assigning, estimating = (members * half) @ present, (members * ~half) @ present
            features = [
                assigning,
                np.broadcast_to(quantized_idf(assigning.sum(axis=0), half.sum()), binned.shape),
            ]
            if extra:
                features.append(np.ceil(np.log2(1 + extra(counts[half], labels[half], self.classes))))
            binned += _log_likelihoods(np.stack(features, axis=-1), estimating) / 2
        evidence = members @ present
        own = np.log(np.maximum(evidence, 1) / np.maximum(evidence.sum(axis=1, keepdims=True), 1))
        share = np.asarray(schedule)[np.minimum(evidence, len(schedule) - 1).astype(np.intp)]
        self.weights: Table = share * own + (1 - share) * binned
        self.priors = np.log(members.mean(axis=1))

    def decision_function(self, counts: csr_array) -> Table:
        return np.asarray(counts.sign() @ self.weights.T + self.priors)


def quantized_idf(containing: Table, items: int) -> Table:
    return np.asarray(np.floor(np.log2((items + 1) / (containing + 0.5))))


def _log_likelihoods(features: Table, sightings: Table) -> Table:
    """Each word gets its bin's mean rate in the other half. A bin seen little leans on its words' counts."""
    rates = np.empty(sightings.shape)
    for row, (of_class, seen) in enumerate(zip(features.astype(np.intp), sightings, strict=True)):
        _, bins = np.unique(np.ravel_multi_index(of_class.T, of_class.max(axis=0) + 1), return_inverse=True)
        expected = of_class[:, 0] + 0.1
        rates[row] = (np.bincount(bins, seen)[bins] + PRIOR_SIGHTINGS) / (
            np.bincount(bins)[bins] + PRIOR_SIGHTINGS / expected
        )
    return np.asarray(np.log(rates / rates.sum(axis=1, keepdims=True)))
