"""Hidden nodes that each emit words and regions, and the batches of photos that they are fitted to.

Arrays here have the photo as their last axis, which keeps sums over nodes, words and regions fast.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipeline.annotate.classic.arrays import FloatArray, IndexArray, normalize, normalize_logs, pad_rows
from pipeline.annotate.classic.gaussians import Gaussians

# Every photo is weighted to this many of each, so that long captions and busy images do not dominate.
REGIONS_PER_PHOTO, WORDS_PER_PHOTO = 8, 4
# This tempers the Gaussians, which treat correlated features as independent evidence.
DENSITY_POWER = 0.15
MIN_VARIANCE = 2e-3


class PhotoBatch(NamedTuple):
    regions: NDArray[Any]  # by slot and photo: a blob, or the `moments` of a vector
    region_weights: FloatArray
    words: IndexArray
    word_weights: FloatArray

    @classmethod
    def from_photos(cls, regions: list[NDArray[Any]], words: list[IndexArray]) -> Self:
        (padded_regions, is_region), (word_ids, is_word) = pad_rows(regions), pad_rows(words)
        parts = (
            padded_regions,
            REGIONS_PER_PHOTO * normalize(is_region) * is_region,
            word_ids,
            WORDS_PER_PHOTO * normalize(is_word) * is_word,
        )
        return cls(*(np.ascontiguousarray(part.swapaxes(0, 1)) for part in parts))


class Emissions(NamedTuple):
    words: FloatArray  # by node and word
    regions: FloatArray  # by node: each blob's log probability, or a Gaussian's coefficients

    def region_likelihoods(self, batch: PhotoBatch) -> tuple[FloatArray, float]:
        """Returns likelihoods by node, slot and photo, normalized for each region, and the log normalizer."""
        if batch.regions.ndim == 2:  # The regions are blobs.
            logs = self.regions[:, batch.regions]
        else:
            logs = np.tensordot(self.regions, batch.regions, (1, 2))
        scaled, totals = normalize_logs(logs, axis=0)
        return scaled, float((totals * batch.region_weights).sum(dtype=np.float64))

    def word_likelihoods(self, batch: PhotoBatch) -> FloatArray:
        return self.words[:, batch.words]


class Expectations(NamedTuple):
    """The E step's result for a batch, conditional on each photo being in each cluster in turn."""

    log_likelihood: FloatArray  # by cluster and photo
    regions: FloatArray  # each node's responsibility for each region, by cluster, level, slot and photo
    words: FloatArray
    counts: FloatArray  # the expected words and regions at each level, by cluster, level and photo


class SufficientStatistics:
    """Sums over batches what each node is expected to emit, for the M step.

    If `n_blobs` is 0, regions are vectors and the nodes emit them from Gaussians.
    """

    def __init__(self, to_nodes: csr_array, n_words: int, n_blobs: int) -> None:
        self._to_nodes, self._n_words, self._n_blobs = to_nodes, n_words, n_blobs
        self._regions: FloatArray = np.zeros(1, np.float32)
        self._words: FloatArray = np.zeros(1, np.float32)

    def batch_sums(
        self, batch: PhotoBatch, posterior: FloatArray, regions: FloatArray, words: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Returns one batch's sums, from its `Expectations`. It is safe to call from several threads."""

        def sums(levels: FloatArray, weights: FloatArray, values: NDArray[Any], n_tokens: int) -> FloatArray:
            nodes = self._to_nodes @ (levels * posterior[:, None, None]).reshape(-1, weights.size)
            rows = (values[..., None] == np.arange(n_tokens)).astype(np.float32) if n_tokens else values
            return np.asarray((nodes * weights.ravel()) @ rows.reshape(weights.size, -1))

        return (
            sums(regions, batch.region_weights, batch.regions, self._n_blobs),
            sums(words, batch.word_weights, batch.words, self._n_words),
        )

    def add(self, regions: FloatArray, words: FloatArray) -> None:
        self._regions, self._words = self._regions + regions, self._words + words

    def estimate_emissions(self) -> Emissions:
        if self._n_blobs:
            return Emissions(normalize(self._words), np.log(normalize(self._regions)))
        gaussians = Gaussians.estimate(self._regions, MIN_VARIANCE)
        return Emissions(normalize(self._words), gaussians.coefficients(DENSITY_POWER).T)


def mix_levels(
    likelihoods: FloatArray, levels: FloatArray, weights: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Returns the log-likelihood, responsibilities and expected counts of a mixture over levels."""
    joint = likelihoods * levels[:, :, None]
    totals = joint.sum(axis=1, keepdims=True)
    joint /= totals
    return (np.log(totals[:, 0]) * weights).sum(axis=1), joint, np.einsum("clip,ip->clp", joint, weights)
