"""Diagonal Gaussians and Gaussian kernels, written so that each density or estimate is one matrix product."""

from typing import NamedTuple, Self

import numpy as np

from pipeline.annotate.classic.arrays import EPSILON, FloatArray, pad_rows

PADDING_LOG_KERNEL = -1e9


def moments(means: FloatArray, variances: FloatArray | float = 0) -> FloatArray:
    """Returns 1, the mean and the mean square side by side, for points or for Gaussians."""
    return np.concatenate([np.ones_like(means[..., :1]), means, means**2 + variances], axis=-1)


class Gaussians(NamedTuple):
    means: FloatArray
    variances: FloatArray

    @classmethod
    def estimate(cls, sums: FloatArray, min_variance: float) -> Self:
        """Estimates one Gaussian from each row of summed `moments`."""
        means, squares = np.hsplit(sums[:, 1:] / (sums[:, :1] + np.float32(EPSILON)), 2)
        return cls(means, np.maximum(squares - means**2, min_variance))

    def coefficients(self, powers: FloatArray | float) -> FloatArray:
        """Returns the matrix that maps `moments` to log densities, up to a constant.

        Each feature's density is raised to its power in `powers`.
        """
        precisions = powers / self.variances
        constants = -(self.means**2 * precisions + powers * np.log(self.variances)).sum(axis=1) / 2
        return np.vstack([constants, (self.means * precisions).T, -0.5 * precisions.T])


class GaussianKernels:
    """A Gaussian kernel on each region of each training photo."""

    def __init__(self, photos: list[FloatArray], bandwidth: float) -> None:
        vectors, present = pad_rows(photos)
        self._bandwidth = bandwidth
        self._shape = present.T.shape
        offsets = np.where(present, -(vectors**2).sum(axis=2) / (2 * bandwidth**2), PADDING_LOG_KERNEL)
        terms = np.dstack([vectors / bandwidth**2, offsets, np.ones_like(offsets)])
        self._terms = np.ascontiguousarray(terms.T, np.float32).reshape(terms.shape[2], -1)

    def log_kernels(self, vectors: FloatArray) -> FloatArray:
        """Returns log kernel values by given region, slot among a photo's regions, and training photo."""
        offsets = -(vectors**2).sum(axis=1) / (2 * self._bandwidth**2)
        terms = np.column_stack([vectors, np.ones_like(offsets), offsets])
        return np.asarray(terms @ self._terms).reshape(len(vectors), *self._shape)
