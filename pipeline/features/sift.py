"""RGB-SIFT: the SIFT descriptor of each colour channel, side by side, at points on a grid.

scikit-image's SIFT describes only the points that it finds itself in one grey channel, so it cannot describe
the same point in three. Like most dense SIFT, this is upright, and has a flat window in place of a Gaussian.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

ORIENTATIONS = 8
CELLS = 4  # along each side of a descriptor
LENGTH = 3 * CELLS * CELLS * ORIENTATIONS
SCALES = ((4, 3), (8, 2))  # a cell's side in pixels, and the cells from one point to the next
MAX_COMPONENT = 0.2  # Lowe's cap on any one gradient's part in a descriptor
MIN_GRADIENT = 1.0  # grey levels per pixel; weaker gradients are noise, and are not scaled up to full length


def rgb_sift(image: Image.Image) -> NDArray[np.uint8]:
    """Returns a row of 384 numbers for each grid point of a square image."""
    channels = np.moveaxis(np.asarray(image, np.float32), -1, 0)
    planes = _orientation_planes(channels)
    return np.vstack([_descriptors(planes, cell, step) for cell, step in SCALES])


def _orientation_planes(channels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Splits each pixel's gradient between the two nearest orientations, as (orientation, channel, y, x)."""
    dy, dx = np.gradient(channels, axis=(1, 2))
    angle = np.arctan2(dy, dx) * (ORIENTATIONS / (2 * np.pi))
    centres = np.arange(ORIENTATIONS, dtype=np.float32)[:, None, None, None] - ORIENTATIONS // 2
    distance = np.abs(angle - centres)
    share = np.maximum(1 - np.minimum(distance, ORIENTATIONS - distance), 0)
    return np.asarray(share * np.hypot(dy, dx), np.float32)


def _descriptors(planes: NDArray[np.float32], cell: int, step: int) -> NDArray[np.uint8]:
    pixels = np.arange(planes.shape[-1], dtype=np.float32)
    centres = pixels[::cell, None] + (cell - 1) / 2
    bilinear = np.maximum(1 - np.abs(pixels - centres) / cell, 0) / cell
    cells = bilinear @ planes @ bilinear.T
    windows = sliding_window_view(cells, (CELLS, CELLS), axis=(2, 3))[:, :, ::step, ::step]
    by_channel = windows.transpose(2, 3, 1, 4, 5, 0).reshape(-1, 3, LENGTH // 3)
    length = np.linalg.norm(by_channel, axis=-1, keepdims=True)
    capped = np.minimum(by_channel, MAX_COMPONENT * length)
    normalized = capped / np.maximum(np.linalg.norm(capped, axis=-1, keepdims=True), MIN_GRADIENT)
    return np.asarray(np.minimum(512 * normalized, 255), np.uint8).reshape(-1, LENGTH)
