"""What the encoders give."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


class View(NamedTuple):
    """All that one pass over a photo yields."""

    vector: Matrix
    patches: Matrix  # by row and column
    textures: Matrix  # the same patches in an early layer, where each still tells of itself alone


def unit(vectors: NDArray[Any]) -> Matrix:
    """Scaled to length 1 along the last axis. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)
