"""The nearest-neighbour model of nouns: a region is what the regions most like it were taken to be."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

from pipeline.annotate.classic.tables import Indices, Table, shares

MOST_EXAMPLES = 50_000  # regions; the search grows with their number times the archive's
WIDTH = 0.25  # of the kernel, as a share of the squared distance to the farthest neighbour
SMOOTHING = 0.05


class Nouns:
    def __init__(self, photos: list[Table], neighbours: int) -> None:
        self._vectors = np.vstack(photos)[:MOST_EXAMPLES]
        self._neighbours = min(neighbours, len(self._vectors))
        owners = np.repeat(np.arange(len(photos)), [len(rows) for rows in photos])
        search = NearestNeighbors(n_neighbors=self._neighbours, algorithm="brute").fit(self._vectors)
        distances, nearest = search.kneighbors(np.vstack(photos))
        # A photo's own regions would only tell it what it already believes.
        self._graph = self._kernel(distances**2, nearest, owners[nearest] != owners[:, None])
        self._owners = owners

    def learn(self, assignments: list[Table], nouns: list[Indices], vocabulary: int) -> list[Table]:
        """From the share of each photo's regions that its nouns take, each one's log-likelihood ratio."""
        rows = np.repeat(np.arange(len(self._owners)), np.array([len(n) for n in nouns])[self._owners])
        columns = np.concatenate([np.tile(n, len(a)) for a, n in zip(assignments, nouns, strict=True)])
        weights = np.concatenate([a.ravel() for a in assignments])
        labels = csr_array((weights, (rows, columns)), shape=(len(self._owners), vocabulary))
        self._labels, self.priors = labels[:MOST_EXAMPLES], shares(labels.sum(axis=0))
        votes = (self._graph @ self._labels)[rows, columns]
        ratios = np.log(votes / self.priors[columns] + SMOOTHING)
        parts = np.split(ratios, np.cumsum([a.size for a in assignments])[:-1])
        return [part.reshape(a.shape) for part, a in zip(parts, assignments, strict=True)]

    def chances(self, vectors: Table) -> Table:
        """Each noun's probability, for each region of a new photo."""
        squares = ((self._vectors**2).sum(axis=1) - 2 * vectors @ self._vectors.T) + (vectors**2).sum(axis=1)[
            :, None
        ]
        nearest = np.argpartition(squares, self._neighbours - 1, axis=1)[:, : self._neighbours]
        kernel = self._kernel(np.take_along_axis(squares, nearest, axis=1), nearest, True)
        return shares((kernel @ self._labels).toarray() + SMOOTHING * self.priors)

    def _kernel(self, squares: Table, nearest: Indices, allowed: NDArray[np.bool_] | bool) -> csr_array:
        weights = (
            shares(allowed * np.exp(-squares / (WIDTH * squares.max(axis=1, keepdims=True) + 1e-4))) * allowed
        )
        starts = np.arange(len(nearest) + 1) * self._neighbours
        return csr_array((weights.ravel(), nearest.ravel(), starts), shape=(len(nearest), len(self._vectors)))
