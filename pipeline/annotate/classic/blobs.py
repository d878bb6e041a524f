"""Blobs: the tokens that k-means makes of region vectors."""

import numpy as np
from sklearn.cluster import KMeans

from pipeline.annotate.classic.arrays import FloatArray, IndexArray

MIN_REGIONS_PER_BLOB = 12  # With fewer, a blob learns the words of single photos.
MAX_SAMPLE_SIZE = 40_000


class BlobQuantizer:
    def __init__(self, vectors: FloatArray, max_blobs: int) -> None:
        sample = vectors[:: len(vectors) // MAX_SAMPLE_SIZE + 1]
        n_distinct = len(np.unique(sample.round(3), axis=0))
        self.n_blobs = min(
            max_blobs, n_distinct, max(len(sample) // MIN_REGIONS_PER_BLOB, MIN_REGIONS_PER_BLOB)
        )
        self._centres = KMeans(self.n_blobs, max_iter=20, random_state=0).fit(sample).cluster_centers_

    def assign(self, vectors: FloatArray) -> IndexArray:
        return np.asarray(((self._centres**2).sum(axis=1) - 2 * vectors @ self._centres.T).argmin(axis=1))

    def histograms(self, photos: list[FloatArray]) -> FloatArray:
        """Counts each photo's regions by blob."""
        return np.array(
            [np.bincount(self.assign(vectors), minlength=self.n_blobs) for vectors in photos], np.float32
        )
