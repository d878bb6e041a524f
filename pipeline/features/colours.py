"""Colour histograms in 166 bins: 18 hues x 3 saturations x 3 values, and 4 greys."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pipeline.features.extraction import SIDE, extract_features

HUES, LEVELS, GREYS = 18, 3, 4
BINS = HUES * LEVELS * LEVELS + GREYS
GREY_THRESHOLD = 32  # of 255; a pixel with less saturation or value shows no hue, and is a grey


def colour_bins(image: Image.Image) -> NDArray[np.uint8]:
    """Returns the bin of each pixel. The greys come last, from black to white."""
    hue, saturation, value = np.moveaxis(np.asarray(image.convert("HSV"), np.int32), -1, 0)
    saturation_bin, value_bin = (
        (channel - GREY_THRESHOLD) * LEVELS // (256 - GREY_THRESHOLD) for channel in (saturation, value)
    )
    colour = (hue * HUES // 256 * LEVELS + saturation_bin) * LEVELS + value_bin
    grey = BINS - GREYS + value * GREYS // 256
    return np.asarray(np.where(np.minimum(saturation, value) < GREY_THRESHOLD, grey, colour), np.uint8)


def colour_histograms(paths: Sequence[Path | None], grid: int = 1) -> NDArray[np.float32]:
    """Returns each bin's share of the pixels in `grid` x `grid` regions, or zeros for a missing image."""
    band = np.arange(SIDE) * grid // SIDE
    region = band[:, None] * grid + band
    rows = np.zeros((len(paths), grid * grid, BINS), np.float32)
    for row, bins in zip(rows, extract_features(colour_bins, paths), strict=True):
        if bins is not None:
            counts = np.bincount((region * BINS + bins).ravel(), minlength=row.size).reshape(row.shape)
            row[:] = counts / counts.sum(axis=1, keepdims=True)
    return rows.reshape(len(paths), grid * grid * BINS)
