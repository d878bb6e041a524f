"""Blobs: the tokens that k-means makes of region vectors."""

import numpy as np
from sklearn.cluster import KMeans

from pipeline.annotate.classic.tables import Indices, Table

REGIONS_EACH = 12  # with fewer, a blob learns the words of single photos
SAMPLED = 40_000


class Blobs:
    def __init__(self, vectors: Table, most: int) -> None:
        sample = vectors[:: len(vectors) // SAMPLED + 1]
        distinct = len(np.unique(sample.round(3), axis=0))
        self.count = min(most, distinct, max(len(sample) // REGIONS_EACH, REGIONS_EACH))
        self._centres = KMeans(self.count, max_iter=20, random_state=0).fit(sample).cluster_centers_

    def __call__(self, vectors: Table) -> Indices:
        return np.asarray(((self._centres**2).sum(axis=1) - 2 * vectors @ self._centres.T).argmin(axis=1))

    def counts(self, photos: list[Table]) -> Table:
        """How many regions of each blob each photo has."""
        return np.array([np.bincount(self(vectors), minlength=self.count) for vectors in photos], np.float32)
