"""The encoders' outputs, and the form in which they are stored."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

STORAGE_DTYPE = np.dtype("<f2")  # far more precise than the int8 models are


class PhotoEncoding(NamedTuple):
    """Everything that one pass of the image model yields for a photo."""

    vector: Matrix
    patches: Matrix  # by row and column
    textures: Matrix  # the same patches in an early layer, where each still describes only its own pixels


def l2_normalize(vectors: NDArray[Any]) -> Matrix:
    """Scales to length 1 along the last axis. Zero vectors stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def pack_vector(vector: Matrix) -> bytes:
    return vector.astype(STORAGE_DTYPE).tobytes()
