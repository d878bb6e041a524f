"""Hidden nodes that each emit words and regions, and the batches of photos that they are fitted to.

Arrays here have the photo as their last axis, which keeps sums over nodes and items fast.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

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

    @classmethod
    def estimate(cls, words: Table, regions: Table, blobs: int) -> Self:
        """From sums of `tally`."""
        if blobs:
            return cls(shares(words), np.log(shares(regions)))
        return cls(shares(words), SHARPNESS * Gaussians.estimate(regions, LEAST_VARIANCE).coefficients().T)

    def of_regions(self, batch: Batch) -> tuple[Table, float]:
        """Likelihoods by node, place and photo, each region's scaled; and the log-likelihood taken out."""
        blobs = batch.regions.ndim == 2
        logs = self.regions[:, batch.regions] if blobs else np.tensordot(self.regions, batch.regions, (1, 2))
        scaled, totals = from_logs(logs, axis=0)
        return scaled, float((totals * batch.region_weights).sum(dtype=np.float64))

    def of_words(self, batch: Batch) -> Table:
        return self.words[:, batch.words]


def tally(responsibilities: Table, items: NDArray[Any], kinds: int) -> Table:
    """Each node's count of each of `kinds` tokens or, if there are none, its sum of vectors."""
    rows = (items[..., None] == np.arange(kinds)).astype(np.float32) if kinds else items
    return np.tensordot(responsibilities, rows, 2)
