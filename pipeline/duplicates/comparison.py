"""Aligns two tiny images and looks for any spot where they differ."""

from typing import NamedTuple

import numpy as np

from pipeline.duplicates.keypoints import KeypointMatch
from pipeline.duplicates.tiny_images import TinyImage

BLUR = 0.7  # in pixels of the coarser image; it hides resampling
SPOT_RADIUS = 1.2  # the radius, in the same pixels, over which a difference is judged
MIN_OVERLAP = 0.4  # of each image
LOGO_SIZE = 0.2, 0.3  # the height and width of a corner that may hold a logo
# Duplicates may differ by some levels anywhere, plus a share of the local slope or of the colour's strength.
LUMA_NOISE, EDGE_NOISE = 3.0, 0.25
CHROMA_NOISE, SATURATION_NOISE = 6.0, 0.35


class ImageAlignment(NamedTuple):
    """The point p of our image is at `scale * p + shift` in theirs, as (x, y) fractions of their sides."""

    scale: np.ndarray
    shift: np.ndarray


def max_local_difference(ours: TinyImage, theirs: TinyImage, match: KeypointMatch) -> float:
    """Returns how much the worst spot differs, where 1 is the most that editing explains."""
    alignment = _align(ours, theirs, match)
    if alignment is None:
        return np.inf
    rounding = (ours.step + theirs.step) / 2
    grid = _grid(ours, theirs, alignment)
    our_luma, their_luma = _overlay(ours.luma, theirs.luma, grid, alignment)[:, 0]
    our_chroma, their_chroma = _overlay(ours.chroma, theirs.chroma, grid, alignment)
    differences = np.maximum(
        _luma_differences(our_luma, their_luma, LUMA_NOISE + rounding / 2),
        _chroma_differences(our_chroma, their_chroma, CHROMA_NOISE + rounding),
    )
    corners = _corner_masks(differences.shape)
    # Each image may carry a logo, so the two worst corners are ignored.
    return float(
        max(differences[~corners.any(0)].max(), sorted(differences[corner].max() for corner in corners)[1])
    )


def _align(ours: TinyImage, theirs: TinyImage, match: KeypointMatch) -> ImageAlignment | None:
    """Refines the keypoints' rough match. Returns None if the images overlap too little."""
    shift = np.array([match.shift.real, match.shift.imag])
    alignment = ImageAlignment(match.scale * ours.sides / theirs.sides, shift / theirs.sides)
    for _ in range(3):
        if not _overlaps_enough(alignment):
            return None
        alignment = _refine(ours, theirs, alignment)
    return alignment if _overlaps_enough(alignment) else None


def _overlap(alignment: ImageAlignment) -> tuple[np.ndarray, np.ndarray]:
    """Returns the corners of the part of our image that theirs shows too."""
    scale, shift = alignment
    return (-shift / scale).clip(0, 1), ((1 - shift) / scale).clip(0, 1)


def _overlaps_enough(alignment: ImageAlignment) -> bool:
    if alignment.scale.min() <= 0:
        return False
    start, end = _overlap(alignment)
    return bool(np.prod(end - start) * min(1, np.prod(alignment.scale)) >= MIN_OVERLAP)


def _pixel_size(ours: np.ndarray, theirs: np.ndarray, alignment: ImageAlignment) -> np.ndarray:
    """Returns the width and height of the coarser plane's pixel, as fractions of our image."""
    return np.asarray(1 / np.minimum(ours.shape[:0:-1], theirs.shape[:0:-1] * alignment.scale))


def _grid(ours: TinyImage, theirs: TinyImage, alignment: ImageAlignment) -> list[np.ndarray]:
    """Returns the x and the y, in our image, at which to compare."""
    sides = zip(*_overlap(alignment), _pixel_size(ours.luma, theirs.luma, alignment), strict=True)
    return [np.arange(start + 1.5 * step, end - 1.5 * step, step) for start, end, step in sides]


def _overlay(
    ours: np.ndarray, theirs: np.ndarray, grid: list[np.ndarray], alignment: ImageAlignment
) -> np.ndarray:
    """Samples both planes, equally sharp, at the grid's points."""
    blur = BLUR * _pixel_size(ours, theirs, alignment)
    their_grid = [points * scale + shift for points, scale, shift in zip(grid, *alignment, strict=True)]
    return np.stack([_sample(ours, grid, blur), _sample(theirs, their_grid, blur * alignment.scale)])


def _sample(planes: np.ndarray, grid: list[np.ndarray], blur: np.ndarray) -> np.ndarray:
    """Samples the planes through a Gaussian. Positions and widths are (x, y) fractions of their sides."""
    weights = []
    for points, sigma, length in zip(grid, blur, planes.shape[:0:-1], strict=True):
        distance = (_centres(length) - points[:, None]) / sigma
        kernel = np.exp(-np.minimum(distance**2 / 2, 30), dtype=np.float32)
        weights.append(kernel / kernel.sum(1, keepdims=True))
    return np.asarray(weights[1] @ planes @ weights[0].T)


def _centres(length: int) -> np.ndarray:
    return (np.arange(length) + 0.5) / length


def _refine(ours: TinyImage, theirs: TinyImage, alignment: ImageAlignment) -> ImageAlignment:
    """Takes one step of Lucas and Kanade's alignment, allowing for a change of tone."""
    x, y = grid = _grid(ours, theirs, alignment)
    a, b = _overlay(ours.luma, theirs.luma, grid, alignment)[:, 0]
    dy, dx = np.gradient(b, y[1] - y[0], x[1] - x[0])
    fit = _fit(np.stack([dx * x + dy * y[:, None], dx, dy, *_tone_terms(a)]), b)
    zoom, slide = fit[0], fit[1:3]
    return ImageAlignment(alignment.scale * (1 - zoom), alignment.shift - alignment.scale * slide)


def _tone_terms(luma: np.ndarray) -> np.ndarray:
    """Returns the terms of a cubic tone curve."""
    level = luma / 128 - 1
    return np.stack([np.ones_like(level), level, level * level, level * level * level])


def _fit(terms: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Returns the terms' least-squares weights for the target, ignoring corners that may hold a logo."""
    middle = ~_corner_masks(target.shape).any(0)
    chosen = terms[:, middle].astype(float)
    return np.asarray(np.linalg.lstsq(chosen @ chosen.T, chosen @ target[middle])[0])


def _corner_masks(shape: tuple[int, ...]) -> np.ndarray:
    top, left = (np.arange(length) < share * length for length, share in zip(shape, LOGO_SIZE, strict=True))
    return np.array([np.outer(rows, columns) for rows in (top, top[::-1]) for columns in (left, left[::-1])])


def _luma_differences(a: np.ndarray, b: np.ndarray, noise: float) -> np.ndarray:
    tones = _tone_terms(a)
    residual = b - np.tensordot(_fit(tones, b), tones, 1)
    slope = np.square(np.gradient((a + b) / 2)).sum(0)
    sides = np.array(a.shape[::-1])
    error, edges = _sample(np.stack([residual**2, slope]), [*map(_centres, sides)], SPOT_RADIUS / sides)
    return np.asarray(np.sqrt(error / (noise**2 + EDGE_NOISE**2 * edges)))


def _chroma_differences(a: np.ndarray, b: np.ndarray, noise: float) -> np.ndarray:
    strength = np.hypot(*((a + b) / 2 - 128))
    return np.asarray(np.hypot(*(a - b)) / (noise + SATURATION_NOISE * strength))
