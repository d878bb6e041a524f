"""Colour histograms in 166 bins: 18 hues x 3 saturations x 3 values, and 4 grays."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pipeline.features.extraction import SIDE, extract

HUES, LEVELS, GRAYS = 18, 3, 4
BINS = HUES * LEVELS * LEVELS + GRAYS
FAINTEST = 32  # of 255; a pixel with less saturation or value shows no hue, and is a gray


def colour_bins(picture: Image.Image) -> NDArray[np.uint8]:
    """The bin of each pixel. The grays come last, from black to white."""
    hue, saturation, value = np.moveaxis(np.asarray(picture.convert("HSV"), np.int32), -1, 0)
    strength, light = ((channel - FAINTEST) * LEVELS // (256 - FAINTEST) for channel in (saturation, value))
    colour = (hue * HUES // 256 * LEVELS + strength) * LEVELS + light
    gray = BINS - GRAYS + value * GRAYS // 256
    return np.asarray(np.where(np.minimum(saturation, value) < FAINTEST, gray, colour), np.uint8)


def histograms(paths: Sequence[Path | None], grid: int = 1) -> NDArray[np.float32]:
    """Each bin's share of the pixels in each of `grid` x `grid` regions. No picture gives zeros."""
    band = np.arange(SIDE) * grid // SIDE
    region = band[:, None] * grid + band
    rows = np.zeros((len(paths), grid * grid, BINS), np.float32)
    for row, bins in zip(rows, extract(colour_bins, paths), strict=True):
        if bins is not None:
            counts = np.bincount((region * BINS + bins).ravel(), minlength=row.size).reshape(row.shape)
            row[:] = counts / counts.sum(axis=1, keepdims=True)
    return rows.reshape(len(paths), grid * grid * BINS)
