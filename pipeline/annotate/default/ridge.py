"""Kernel ridge regression on photo vectors, in time linear in their number."""

import numpy as np
from scipy.linalg import solve

from pipeline.encoders import Matrix

MAX_PARTITION_SIZE = 5000  # photos
BATCH_SIZE = 1024


class KernelRidge:
    """Averages the fits to equal partitions of the photos (Zhang, Duchi and Wainwright, 2015).

    The kernel is exp(gamma * (cosine - 1)), and `alpha` is the penalty. The prediction is 0 far from all
    training photos, which suits the residuals of another model.
    """

    def __init__(self, vectors: Matrix, targets: Matrix, gamma: float, alpha: float) -> None:
        self._vectors, self._gamma = vectors, gamma
        self._weights = np.empty(targets.shape, np.float32)
        n_parts = -(-len(vectors) // MAX_PARTITION_SIZE)
        for part in (slice(first, None, n_parts) for first in range(n_parts)):
            kernel = self._kernel(vectors[part], vectors[part])
            kernel[np.diag_indices_from(kernel)] += alpha
            self._weights[part] = solve(kernel, targets[part], assume_a="pos", overwrite_a=True) / n_parts

    def predict(self, vectors: Matrix) -> Matrix:
        batches = np.split(vectors, range(BATCH_SIZE, len(vectors), BATCH_SIZE))
        return np.vstack([self._kernel(batch, self._vectors) @ self._weights for batch in batches])

    def _kernel(self, left: Matrix, right: Matrix) -> Matrix:
        kernel: Matrix = left @ right.T
        kernel -= 1
        kernel *= self._gamma
        return np.exp(kernel, out=kernel)
