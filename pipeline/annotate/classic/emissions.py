"""Hidden nodes that each emit words and regions, and the batches of photos that they are fitted to.

Arrays here have the photo as their last axis, which keeps sums over nodes and items fast.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipeline.annotate.classic.gaussians import Gaussians
from pipeline.annotate.classic.tables import Indices, Table, from_logs, padded, shares

# Every photo counts as this many of each, so that long captions and busy pictures do not outweigh the rest.
REGIONS, WORDS = 8, 4
SHARPNESS = 0.15  # a power of the Gaussians, which treat features that move together as separate evidence
LEAST_VARIANCE = 2e-3


class Batch(NamedTuple):
    regions: NDArray[Any]  # by place and photo: a blob, or the `moments` of a vector
    region_weights: Table
    words: Indices
    word_weights: Table

    @classmethod
    def of(cls, regions: list[NDArray[Any]], words: list[Indices]) -> Self:
        (seen, is_region), (said, is_word) = padded(regions), padded(words)
        parts = (seen, REGIONS * shares(is_region) * is_region, said, WORDS * shares(is_word) * is_word)
        return cls(*(np.ascontiguousarray(part.swapaxes(0, 1)) for part in parts))


class Emissions(NamedTuple):
    words: Table  # by node and word
    regions: Table  # by node: the logarithm of each blob's probability, or a Gaussian's coefficients

    def of_regions(self, batch: Batch) -> tuple[Table, float]:
        """Likelihoods by node, place and photo, each region's scaled; and the log-likelihood taken out."""
        blobs = batch.regions.ndim == 2
        logs = self.regions[:, batch.regions] if blobs else np.tensordot(self.regions, batch.regions, (1, 2))
        scaled, totals = from_logs(logs, axis=0)
        return scaled, float((totals * batch.region_weights).sum(dtype=np.float64))

    def of_words(self, batch: Batch) -> Table:
        return self.words[:, batch.words]


class Explanation(NamedTuple):
    """A batch, supposing that each photo were of each cluster in turn."""

    logs: Table  # the log-likelihood, by cluster and photo
    regions: Table  # the share of each region that each node takes, by cluster, level, place and photo
    words: Table
    counts: Table  # the items at each level, by cluster, level and photo


class Tally:
    """The M step: what each node was found to emit, summed over batches. With no `blobs`, it is vectors."""

    def __init__(self, to_nodes: csr_array, words: int, blobs: int) -> None:
        self._to_nodes, self._vocabulary, self._blobs = to_nodes, words, blobs
        self._regions: Table = np.zeros(1, np.float32)
        self._words: Table = np.zeros(1, np.float32)

    def of(self, batch: Batch, posterior: Table, regions: Table, words: Table) -> tuple[Table, Table]:
        """One batch's sums, from its `Explanation`. Threads may call this."""

        def sums(levels: Table, weights: Table, items: NDArray[Any], kinds: int) -> Table:
            nodes = self._to_nodes @ (levels * posterior[:, None, None]).reshape(-1, weights.size)
            rows = (items[..., None] == np.arange(kinds)).astype(np.float32) if kinds else items
            return np.asarray((nodes * weights.ravel()) @ rows.reshape(weights.size, -1))

        return (
            sums(regions, batch.region_weights, batch.regions, self._blobs),
            sums(words, batch.word_weights, batch.words, self._vocabulary),
        )

    def add(self, regions: Table, words: Table) -> None:
        self._regions, self._words = self._regions + regions, self._words + words

    def emissions(self) -> Emissions:
        if self._blobs:
            return Emissions(shares(self._words), np.log(shares(self._regions)))
        gaussians = Gaussians.estimate(self._regions, LEAST_VARIANCE)
        return Emissions(shares(self._words), gaussians.coefficients(SHARPNESS).T)


def mixed(likelihoods: Table, levels: Table, weights: Table) -> tuple[Table, Table, Table]:
    """Of items that each come from one level: the log-likelihood, the levels' shares, and their counts."""
    joint = likelihoods * levels[:, :, None]
    totals = joint.sum(axis=1, keepdims=True)
    joint /= totals
    return (np.log(totals[:, 0]) * weights).sum(axis=1), joint, np.einsum("clip,ip->clp", joint, weights)
