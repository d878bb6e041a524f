"""Gaussian kernel densities over the regions of each training photo."""

import numpy as np

from pipeline.annotate.classic.tables import Table, padded

ABSENT = -1e9  # the logarithm of the kernel of a blank


class Kernels:
    def __init__(self, photos: list[Table], width: float) -> None:
        vectors, present = padded(photos)
        self._width = width
        self._shape = present.T.shape
        offsets = np.where(present, -(vectors**2).sum(axis=2) / (2 * width**2), ABSENT)
        terms = np.dstack([vectors / width**2, offsets, np.ones_like(offsets)])
        self._terms = np.ascontiguousarray(terms.T, np.float32).reshape(terms.shape[2], -1)

    def logs(self, vectors: Table) -> Table:
        """The kernels' logarithms, by given region, place among a photo's regions, and training photo."""
        offsets = -(vectors**2).sum(axis=1) / (2 * self._width**2)
        terms = np.column_stack([vectors, np.ones_like(offsets), offsets])
        return np.asarray(terms @ self._terms).reshape(len(vectors), *self._shape)
