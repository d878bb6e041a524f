"""Array types, and arithmetic on arrays of probabilities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating[Any]]
IndexArray = NDArray[np.intp]

EPSILON = 1e-12
# Logs are clipped here, since products of smaller numbers become subnormal, and many times slower.
MIN_LOG = -30.0


def normalize(array: NDArray[Any], axis: int = -1) -> FloatArray:
    """Scales the array to sum to 1 along the axis. All zeros become a uniform distribution."""
    smoothed = array + np.float32(EPSILON)
    return np.asarray(smoothed / smoothed.sum(axis, keepdims=True))


def normalize_logs(logs: FloatArray, axis: int = -1) -> tuple[FloatArray, FloatArray]:
    """Returns the softmax and the log-sum-exp of the logs, from one pass."""
    maximum = logs.max(axis, keepdims=True)
    array = logs - maximum
    np.exp(np.maximum(array, MIN_LOG, out=array), out=array)
    total = array.sum(axis, keepdims=True)
    array /= total
    return array, (maximum + np.log(total)).squeeze(axis)


def pad_rows(rows: list[NDArray[Any]]) -> tuple[NDArray[Any], FloatArray]:
    """Pads rows of unequal length into one array. The second array has 1 for an entry and 0 for padding."""
    lengths = np.array([len(row) for row in rows])
    present = np.arange(lengths.max()) < lengths[:, None]
    array = np.zeros((*present.shape, *rows[0].shape[1:]), rows[0].dtype)
    array[present] = np.concatenate(rows)
    return array, present.astype(np.float32)
