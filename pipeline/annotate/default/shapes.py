"""Decides which parts of a region are solid enough to point at."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_opening, label

MIN_THICKNESS = 1 / 14  # of the photo's side, which is one patch
MIN_PART_AREA = 0.03  # of the photo
MIN_LARGEST_PART = 0.6  # of the region; with less, the region is scattered


def solid_parts(region: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Returns the region without its slivers and specks. Nothing is left of a scattered region."""
    block = np.ones([max(round(MIN_THICKNESS * side), 1) for side in region.shape], bool)
    parts, _ = label(binary_opening(region, block))
    areas = np.bincount(parts.ravel())
    areas[0] = 0  # the outside
    is_whole = areas.max() >= MIN_LARGEST_PART * region.sum()
    return np.asarray(is_whole & (areas[parts] >= MIN_PART_AREA * region.size))
