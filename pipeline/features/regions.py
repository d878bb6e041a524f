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

# These index the columns of `describe_regions`.
# Colour is R, G, B, L*, a*, b*, r, g; texture is the 16 responses.
SIZE, X, Y, HEIGHT = range(4)
LIGHTNESS, REDNESS, YELLOWNESS = 7, 8, 9
POSITION, COLOUR, TEXTURE = slice(0, 4), slice(4, 12), slice(12, 28)
COLOUR_SPREAD, TEXTURE_SPREAD, SHAPE = slice(28, 36), slice(36, 52), slice(52, 55)
COLUMNS = 55


def describe_regions(image: Image.Image, mask: Mask) -> Matrix:
    """Returns a row of features for each region. The image must come from `resize_to_standard`."""
    rgb = np.asarray(image.reduce(2), np.float32) / 255
    chromaticity = (rgb[..., :2] + 0.02) / (rgb.sum(axis=2, keepdims=True) + 0.06)
    planes = np.dstack([rgb, rgb2lab(rgb) / 100, chromaticity, _texture(image)])
    means = region_means(mask, planes)
    spreads = np.sqrt(np.maximum(region_means(mask, planes**2) - means**2, 0))
    position, shape = _geometry(mask)
    return np.hstack([position, means, spreads, shape], dtype=np.float32)


def _texture(image: Image.Image) -> Matrix:
    grey = np.asarray(image.convert("L"), np.float32)
    grey = np.pad(grey, MARGIN, "reflect")  # or the top of the sky would meet the ground
    energy = np.abs(fft.ifft2(fft.fft2(grey) * _filters(*grey.shape))[:, MARGIN:-MARGIN, MARGIN:-MARGIN])
    halved = energy[:, ::2] + energy[:, 1::2]
    return np.asarray(np.log1p((halved[..., ::2] + halved[..., 1::2]) / 4).transpose(1, 2, 0))


@cache
def _filters(height: int, width: int) -> Matrix:
    fy, fx = np.meshgrid(fft.fftfreq(height), fft.fftfreq(width), indexing="ij")
    frequency = np.maximum(np.hypot(fy, fx), 1e-9)
    angles = [np.angle((fx + 1j * fy) * np.exp(-1j * np.pi * n / ANGLES)) for n in range(ANGLES)]
    bands = [np.log(frequency * wavelength) for wavelength in WAVELENGTHS]
    bank = np.array([np.exp(-(band**2 + angle**2) / 0.32) for band in bands for angle in angles], np.float32)
    return np.where(bank > 1e-6, bank, 0)  # subnormal numbers would slow the transform


def _geometry(mask: Mask) -> tuple[Matrix, Matrix]:
    """Returns size, centre and height; and area over perimeter squared, moment of inertia and convexity."""
    rows, columns = np.indices(mask.shape, np.float32)
    padded = np.pad(mask.astype(int), 1, constant_values=-1)
    sides = (padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2])
    edges = np.sum([side != mask for side in sides], axis=0, dtype=np.float32)
    x, y, xx, yy, edge = region_means(mask, np.dstack([columns, rows, columns**2, rows**2, edges])).T
    area = np.bincount(mask.ravel())
    x_variance, y_variance = np.maximum(xx - x**2, 0), np.maximum(yy - y**2, 0)
    hulls = np.array([_hull_area(mask == region) for region in range(len(area))])
    position = [
        area / mask.size,
        x / mask.shape[1],
        y / mask.shape[0],
        np.sqrt(12 * y_variance) / mask.shape[0],
    ]
    shape = [1 / (area * edge**2), np.log((x_variance + y_variance + 1 / 6) / area), area / hulls]
    return np.array(position, np.float32).T, np.array(shape, np.float32).T


def _hull_area(region: NDArray[np.bool_]) -> float:
    rows = np.flatnonzero(region.any(axis=1))
    starts, ends = region[rows].argmax(axis=1), region.shape[1] - region[rows, ::-1].argmax(axis=1)
    if np.ptp(starts) == np.ptp(ends) == 0:
        return float((np.ptp(rows) + 1) * (ends[0] - starts[0]))
    corners = [np.column_stack([rows + below, end]) for below in (0, 1) for end in (starts, ends)]
    return float(ConvexHull(np.vstack(corners)).volume)
