"""The nearest-neighbour model of nouns: a region takes the nouns assigned to the most similar regions."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

from pipeline.annotate.classic.arrays import FloatArray, IndexArray, normalize

MAX_REGIONS = 50_000  # The search time grows with this number times the number of regions in the archive.
BANDWIDTH = 0.25  # as a fraction of the squared distance to the farthest neighbour
SMOOTHING = 0.05


class NounModel:
    def __init__(self, photos: list[FloatArray], neighbours: int) -> None:
        self._vectors = np.vstack(photos)[:MAX_REGIONS]
        self._neighbours = min(neighbours, len(self._vectors))
        photo_ids = np.repeat(np.arange(len(photos)), [len(rows) for rows in photos])
        search = NearestNeighbors(n_neighbors=self._neighbours, algorithm="brute").fit(self._vectors)
        distances, nearest = search.kneighbors(np.vstack(photos))
        # A photo's own regions are excluded, since they would only reinforce its current assignments.
        self._graph = self._kernel(distances**2, nearest, photo_ids[nearest] != photo_ids[:, None])
        self._photo_ids = photo_ids

    def update(
        self, assignments: list[FloatArray], nouns: list[IndexArray], n_words: int
    ) -> list[FloatArray]:
        """Learns from each photo's soft assignment of regions to nouns, and returns log-likelihood ratios."""
        rows = np.repeat(np.arange(len(self._photo_ids)), np.array([len(n) for n in nouns])[self._photo_ids])
        columns = np.concatenate([np.tile(n, len(a)) for a, n in zip(assignments, nouns, strict=True)])
        weights = np.concatenate([a.ravel() for a in assignments])
        labels = csr_array((weights, (rows, columns)), shape=(len(self._photo_ids), n_words))
        self._labels, self.priors = labels[:MAX_REGIONS], normalize(labels.sum(axis=0))
        votes = (self._graph @ self._labels)[rows, columns]
        ratios = np.log(votes / self.priors[columns] + SMOOTHING)
        parts = np.split(ratios, np.cumsum([a.size for a in assignments])[:-1])
        return [part.reshape(a.shape) for part, a in zip(parts, assignments, strict=True)]

    def predict_proba(self, vectors: FloatArray) -> FloatArray:
        """Returns each noun's probability for each region of a new photo."""
        squared_distances = (self._vectors**2).sum(axis=1) - 2 * vectors @ self._vectors.T
        squared_distances = squared_distances + (vectors**2).sum(axis=1)[:, None]
        nearest = np.argpartition(squared_distances, self._neighbours - 1, axis=1)[:, : self._neighbours]
        kernel = self._kernel(np.take_along_axis(squared_distances, nearest, axis=1), nearest, True)
        return normalize((kernel @ self._labels).toarray() + SMOOTHING * self.priors)

    def _kernel(
        self, squared_distances: FloatArray, nearest: IndexArray, allowed: NDArray[np.bool_] | bool
    ) -> csr_array:
        widths = BANDWIDTH * squared_distances.max(axis=1, keepdims=True) + 1e-4
        weights = normalize(allowed * np.exp(-squared_distances / widths)) * allowed
        starts = np.arange(len(nearest) + 1) * self._neighbours
        return csr_array((weights.ravel(), nearest.ravel(), starts), shape=(len(nearest), len(self._vectors)))
