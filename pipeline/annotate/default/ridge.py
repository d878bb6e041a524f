"""Kernel ridge regression between photos, in time that grows as their number does."""

import numpy as np
from scipy.linalg import solve

from pipeline.encoders import Matrix

MOST_AT_ONCE = 5000  # photos
BATCH = 1024


class Ridge:
    """Averages the fits to even shares of the photos (Zhang, Duchi and Wainwright, 2015).

    Far from all of them it gives 0, so it suits the errors of another model.
    """

    def __init__(self, vectors: Matrix, targets: Matrix, sharpness: float, noise: float) -> None:
        self._vectors, self._sharpness = vectors, sharpness
        self._weights = np.empty(targets.shape, np.float32)
        shares = -(-len(vectors) // MOST_AT_ONCE)
        for share in (slice(first, None, shares) for first in range(shares)):
            kernel = self._kernel(vectors[share], vectors[share])
            kernel[np.diag_indices_from(kernel)] += noise
            self._weights[share] = solve(kernel, targets[share], assume_a="pos", overwrite_a=True) / shares

    def __call__(self, vectors: Matrix) -> Matrix:
        batches = np.split(vectors, range(BATCH, len(vectors), BATCH))
        return np.vstack([self._kernel(batch, self._vectors) @ self._weights for batch in batches])

    def _kernel(self, these: Matrix, those: Matrix) -> Matrix:
        kernel: Matrix = these @ those.T
        kernel -= 1
        kernel *= self._sharpness
        return np.exp(kernel, out=kernel)
