"""Gaussians with diagonal covariance, written so that densities and estimates are each one matrix product."""

from typing import NamedTuple, Self

import numpy as np

from pipeline.annotate.classic.tables import TINY, Table


def moments(means: Table, variances: Table | float = 0) -> Table:
    """Of points, or of Gaussians: 1, the mean and the mean square, side by side."""
    return np.concatenate([np.ones_like(means[..., :1]), means, means**2 + variances], axis=-1)


class Gaussians(NamedTuple):
    means: Table
    variances: Table

    @classmethod
    def estimate(cls, sums: Table, least_variance: float) -> Self:
        """From a row of summed `moments` for each."""
        means, squares = np.hsplit(sums[:, 1:] / (sums[:, :1] + np.float32(TINY)), 2)
        return cls(means, np.maximum(squares - means**2, least_variance))

    def coefficients(self, powers: Table | float) -> Table:
        """`moments` times these are log densities, less a constant, with each feature's raised to a power."""
        precisions = powers / self.variances
        constants = -(self.means**2 * precisions + powers * np.log(self.variances)).sum(axis=1) / 2
        return np.vstack([constants, (self.means * precisions).T, -0.5 * precisions.T])
