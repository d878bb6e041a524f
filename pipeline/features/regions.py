"""Describes regions by size, position, colour, texture and shape, after Duygulu and others (2002).

The slides name no filters. These are log-Gabor filters at four scales and four angles, and their responses
are taken as logarithms, so that one strong edge does not swamp a region.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import fft
from scipy.spatial import ConvexHull
from skimage.color import rgb2lab

from pipeline.features.segments import Mask, region_means

Matrix = NDArray[np.float32]

WAVELENGTHS = (3, 6, 12, 24)  # pixels
ANGLES = 4
MARGIN = 16

# The columns of `describe`. Colour is R, G, B, L*, a*, b*, r, g; texture is the 16 responses.
SIZE, X, Y, HEIGHT = range(4)
LIGHTNESS, REDNESS, YELLOWNESS = 7, 8, 9
PLACE, COLOUR, TEXTURE = slice(0, 4), slice(4, 12), slice(12, 28)
COLOUR_SPREAD, TEXTURE_SPREAD, SHAPE = slice(28, 36), slice(36, 52), slice(52, 55)
COLUMNS = 55


def describe(picture: Image.Image, mask: Mask) -> Matrix:
    """A row for each region of a `standard` picture."""
    rgb = np.asarray(picture.reduce(2), np.float32) / 255
    chromaticity = (rgb[..., :2] + 0.02) / (rgb.sum(axis=2, keepdims=True) + 0.06)
    planes = np.dstack([rgb, rgb2lab(rgb) / 100, chromaticity, _texture(picture)])
    means = region_means(mask, planes)
    spreads = np.sqrt(np.maximum(region_means(mask, planes**2) - means**2, 0))
    place, shape = _geometry(mask)
    return np.hstack([place, means, spreads, shape], dtype=np.float32)


def _texture(picture: Image.Image) -> Matrix:
    grey = np.asarray(picture.convert("L"), np.float32)
    grey = np.pad(grey, MARGIN, "reflect")  # or the top of the sky would meet the ground
    energy = np.abs(fft.ifft2(fft.fft2(grey) * _filters(*grey.shape))[:, MARGIN:-MARGIN, MARGIN:-MARGIN])
    halved = energy[:, ::2] + energy[:, 1::2]
    return np.asarray(np.log1p((halved[..., ::2] + halved[..., 1::2]) / 4).transpose(1, 2, 0))


@cache
def _filters(height: int, width: int) -> Matrix:
    down, across = np.meshgrid(fft.fftfreq(height), fft.fftfreq(width), indexing="ij")
    frequency = np.maximum(np.hypot(down, across), 1e-9)
    turns = [np.angle((across + 1j * down) * np.exp(-1j * np.pi * n / ANGLES)) for n in range(ANGLES)]
    bands = [np.log(frequency * wavelength) for wavelength in WAVELENGTHS]
    bank = np.array([np.exp(-(band**2 + turn**2) / 0.32) for band in bands for turn in turns], np.float32)
    return np.where(bank > 1e-6, bank, 0)  # subnormal numbers would slow the transform


def _geometry(mask: Mask) -> tuple[Matrix, Matrix]:
    """Size, centre and height; then area over perimeter squared, moment of inertia and convexity."""
    rows, columns = np.indices(mask.shape, np.float32)
    padded = np.pad(mask.astype(int), 1, constant_values=-1)
    sides = (padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2])
    edges = np.sum([side != mask for side in sides], axis=0, dtype=np.float32)
    x, y, xx, yy, edge = region_means(mask, np.dstack([columns, rows, columns**2, rows**2, edges])).T
    area = np.bincount(mask.ravel())
    wide, tall = np.maximum(xx - x**2, 0), np.maximum(yy - y**2, 0)
    hulls = np.array([_hull_area(mask == region) for region in range(len(area))])
    place = [area / mask.size, x / mask.shape[1], y / mask.shape[0], np.sqrt(12 * tall) / mask.shape[0]]
    shape = [1 / (area * edge**2), np.log((wide + tall + 1 / 6) / area), area / hulls]
    return np.array(place, np.float32).T, np.array(shape, np.float32).T


def _hull_area(region: NDArray[np.bool_]) -> float:
    rows = np.flatnonzero(region.any(axis=1))
    first, past = region[rows].argmax(axis=1), region.shape[1] - region[rows, ::-1].argmax(axis=1)
    if np.ptp(first) == np.ptp(past) == 0:
        return float((np.ptp(rows) + 1) * (past[0] - first[0]))
    corners = [np.column_stack([rows + below, end]) for below in (0, 1) for end in (first, past)]
    return float(ConvexHull(np.vstack(corners)).volume)
