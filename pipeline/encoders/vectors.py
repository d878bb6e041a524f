"""What the encoders give."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


class View(NamedTuple):
    """All that one pass over a photo yields."""

    vector: Matrix
    patches: Matrix  # by row and column
    textures: Matrix  # the same patches in an early layer, where each still tells of itself alone


def unit(vectors: Matrix) -> Matrix:
    """Scaled to length 1 along the last axis. Zeros stay zeros."""
    lengths: Matrix = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, np.float32(1e-12))
