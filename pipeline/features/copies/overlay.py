"""Lays two sketches over each other and looks for any spot where they differ."""

from typing import NamedTuple

import numpy as np

from pipeline.features.copies.landmarks import Match
from pipeline.features.copies.sketches import Sketch

BLUR = 0.7  # pixels of the coarser sketch: hides resampling
SPOT = 1.2  # the radius, in the same pixels, over which a difference is judged
MIN_OVERLAP = 0.4  # of each picture
LOGO = 0.2, 0.3  # the height and width of a corner that may hold one
# Copies may differ by some levels anywhere, plus a share of the local slope or of the colour's strength.
LUMA_NOISE, EDGE_NOISE = 3.0, 0.25
CHROMA_NOISE, SATURATION_NOISE = 6.0, 0.35


class Placement(NamedTuple):
    """The point p of our picture is at `scale * p + shift` in theirs, as (x, y) fractions of their sides."""

    scale: np.ndarray
    shift: np.ndarray


def difference(ours: Sketch, theirs: Sketch, match: Match) -> float:
    """How unlike the worst spot is, where 1 is the most that editing explains."""
    placement = _align(ours, theirs, match)
    if placement is None:
        return np.inf
    rounding = (ours.step + theirs.step) / 2
    grid = _grid(ours, theirs, placement)
    our_luma, their_luma = _overlay(ours.luma, theirs.luma, grid, placement)[:, 0]
    our_chroma, their_chroma = _overlay(ours.chroma, theirs.chroma, grid, placement)
    spots = np.maximum(
        _luma_spots(our_luma, their_luma, LUMA_NOISE + rounding / 2),
        _chroma_spots(our_chroma, their_chroma, CHROMA_NOISE + rounding),
    )
    corners = _corners(spots.shape)
    # Each picture may carry a logo, so the two worst corners are forgiven.
    return float(max(spots[~corners.any(0)].max(), sorted(spots[corner].max() for corner in corners)[1]))


def _align(ours: Sketch, theirs: Sketch, match: Match) -> Placement | None:
    """The landmarks' rough match made exact, unless it leaves too little in common."""
    shift = np.array([match.shift.real, match.shift.imag])
    placement = Placement(match.scale * ours.sides / theirs.sides, shift / theirs.sides)
    for _ in range(3):
        if not _overlaps_enough(placement):
            return None
        placement = _refine(ours, theirs, placement)
    return placement if _overlaps_enough(placement) else None


def _overlap(placement: Placement) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the part of our picture that theirs shows too."""
    scale, shift = placement
    return (-shift / scale).clip(0, 1), ((1 - shift) / scale).clip(0, 1)


def _overlaps_enough(placement: Placement) -> bool:
    if placement.scale.min() <= 0:
        return False
    start, end = _overlap(placement)
    return bool(np.prod(end - start) * min(1, np.prod(placement.scale)) >= MIN_OVERLAP)


def _pixel(ours: np.ndarray, theirs: np.ndarray, placement: Placement) -> np.ndarray:
    """The width and height of the coarser plane's pixel, as fractions of our picture."""
    return np.asarray(1 / np.minimum(ours.shape[:0:-1], theirs.shape[:0:-1] * placement.scale))


def _grid(ours: Sketch, theirs: Sketch, placement: Placement) -> list[np.ndarray]:
    """The x and the y, in our picture, at which to compare."""
    sides = zip(*_overlap(placement), _pixel(ours.luma, theirs.luma, placement), strict=True)
    return [np.arange(start + 1.5 * step, end - 1.5 * step, step) for start, end, step in sides]


def _overlay(
    ours: np.ndarray, theirs: np.ndarray, grid: list[np.ndarray], placement: Placement
) -> np.ndarray:
    """Both planes, equally sharp, at the grid's points."""
    blur = BLUR * _pixel(ours, theirs, placement)
    their_grid = [points * scale + shift for points, scale, shift in zip(grid, *placement, strict=True)]
    return np.stack([_sample(ours, grid, blur), _sample(theirs, their_grid, blur * placement.scale)])


def _sample(planes: np.ndarray, grid: list[np.ndarray], blur: np.ndarray) -> np.ndarray:
    """The planes read through a Gaussian, with places and widths as (x, y) fractions of their sides."""
    weights = []
    for points, sigma, length in zip(grid, blur, planes.shape[:0:-1], strict=True):
        distance = (_centres(length) - points[:, None]) / sigma
        bell = np.exp(-np.minimum(distance**2 / 2, 30), dtype=np.float32)
        weights.append(bell / bell.sum(1, keepdims=True))
    return np.asarray(weights[1] @ planes @ weights[0].T)


def _centres(length: int) -> np.ndarray:
    return (np.arange(length) + 0.5) / length


def _refine(ours: Sketch, theirs: Sketch, placement: Placement) -> Placement:
    """One step of Lucas and Kanade's alignment, allowing for a change of tone."""
    x, y = grid = _grid(ours, theirs, placement)
    a, b = _overlay(ours.luma, theirs.luma, grid, placement)[:, 0]
    down, across = np.gradient(b, y[1] - y[0], x[1] - x[0])
    fit = _fit(np.stack([across * x + down * y[:, None], across, down, *_tones(a)]), b)
    zoom, slide = fit[0], fit[1:3]
    return Placement(placement.scale * (1 - zoom), placement.shift - placement.scale * slide)


def _tones(luma: np.ndarray) -> np.ndarray:
    """The terms of a cubic tone curve."""
    level = luma / 128 - 1
    return np.stack([np.ones_like(level), level, level * level, level * level * level])


def _fit(terms: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The least-squares weights with which the terms add up to the target, away from any logo."""
    middle = ~_corners(target.shape).any(0)
    chosen = terms[:, middle].astype(float)
    return np.asarray(np.linalg.lstsq(chosen @ chosen.T, chosen @ target[middle])[0])


def _corners(shape: tuple[int, ...]) -> np.ndarray:
    top, left = (np.arange(length) < share * length for length, share in zip(shape, LOGO, strict=True))
    return np.array([np.outer(rows, columns) for rows in (top, top[::-1]) for columns in (left, left[::-1])])


def _luma_spots(a: np.ndarray, b: np.ndarray, noise: float) -> np.ndarray:
    tones = _tones(a)
    residue = b - np.tensordot(_fit(tones, b), tones, 1)
    slope = np.square(np.gradient((a + b) / 2)).sum(0)
    sides = np.array(a.shape[::-1])
    error, edges = _sample(np.stack([residue**2, slope]), [*map(_centres, sides)], SPOT / sides)
    return np.asarray(np.sqrt(error / (noise**2 + EDGE_NOISE**2 * edges)))


def _chroma_spots(a: np.ndarray, b: np.ndarray, noise: float) -> np.ndarray:
    strength = np.hypot(*((a + b) / 2 - 128))
    return np.asarray(np.hypot(*(a - b)) / (noise + SATURATION_NOISE * strength))
