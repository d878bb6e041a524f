"""Describes a keypoint's surroundings in 31 bits that do not depend on brightness or contrast.

The bits are the signs of projections on Hermite functions, which are smooth, so that a small error in the
point's position or scale flips few of them.
"""

from functools import cache

import numpy as np
from numpy.polynomial.hermite import hermvander

ORDERS = 6
BITS = 31
# Coarse terms first, as they are the most stable. The leading ones describe the blob itself and give no bit.
BLOB_TERMS = [(0, 2), (2, 0)]
FINER_TERMS = sorted(set(np.ndindex(ORDERS, ORDERS)) - {(0, 0), *BLOB_TERMS}, key=lambda t: (sum(t), t))
TERMS = BLOB_TERMS + FINER_TERMS[:BITS]
ROUGHNESS = 0.25  # in a photo, two pixels' squared difference grows as about this power of their distance


def compute_descriptors(grey: np.ndarray, y: np.ndarray, x: np.ndarray, width: np.ndarray) -> np.ndarray:
    rows, columns = _hermite(y, width, grey.shape[0]), _hermite(x, width, grey.shape[1])
    terms = _project(grey, rows, columns) @ _decorrelation().T
    return np.asarray((terms > 0) @ (1 << np.arange(BITS)))


def _hermite(centre: np.ndarray, width: np.ndarray, length: int) -> np.ndarray:
    """Returns the Hermite functions around each centre, as (point, order, pixel)."""
    t = ((np.arange(length) - centre[:, None]) / width[:, None]).clip(-7, 7)
    functions = hermvander(t, ORDERS - 1) * np.exp(-(t**2) / 2)[..., None]
    return np.ascontiguousarray(functions.transpose(0, 2, 1), np.float32)


def _project(grey: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    terms = rows @ grey @ columns.transpose(0, 2, 1)
    flat = rows.sum(2)[:, :, None] * columns.sum(2)[:, None, :]
    terms -= flat * terms[:, :1, :1] / flat[:, :1, :1]  # as if the local mean had been subtracted
    return np.asarray(terms[:, *np.transpose(TERMS)])


@cache
def _decorrelation() -> np.ndarray:
    """Removes from each term what coarser ones predict, or unrelated images would share far more keys."""
    side = 20
    functions = _hermite(np.array([(side - 1) / 2]), np.array([side / 12]), side)
    filters = _project(np.eye(side**2).reshape(-1, side, side), functions, functions)
    pixels = (np.arange(side)[:, None] + 1j * np.arange(side)).ravel()
    covariance = -filters.T @ np.abs(pixels[:, None] - pixels) ** ROUGHNESS @ filters
    return np.linalg.inv(np.linalg.cholesky(covariance))[len(BLOB_TERMS) :]
