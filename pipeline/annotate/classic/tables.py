"""Arithmetic on tables of probabilities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

TINY = 1e-12
FAINTEST = -30.0  # a logarithm. Products of smaller numbers become subnormal, and many times slower


def shares(table: NDArray[Any], axis: int = -1) -> Table:
    """Scaled to sum to 1. Nothing at all is shared evenly."""
    lifted = table + np.float32(TINY)
    return np.asarray(lifted / lifted.sum(axis, keepdims=True))


def from_logs(logs: Table, axis: int = -1) -> tuple[Table, Table]:
    """The shares that the logarithms stand for, and the logarithm of their total."""
    top = logs.max(axis, keepdims=True)
    table = logs - top
    np.exp(np.maximum(table, FAINTEST, out=table), out=table)
    total = table.sum(axis, keepdims=True)
    table /= total
    return table, (top + np.log(total)).squeeze(axis)


def padded(rows: list[NDArray[Any]]) -> tuple[NDArray[Any], Table]:
    """Rows of unequal length in one array, and beside it 1 for each entry and 0 for each blank."""
    lengths = np.array([len(row) for row in rows])
    present = np.arange(lengths.max()) < lengths[:, None]
    table = np.zeros((*present.shape, *rows[0].shape[1:]), rows[0].dtype)
    table[present] = np.concatenate(rows)
    return table, present.astype(np.float32)
