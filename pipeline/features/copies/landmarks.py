"""Blobs that are found again, with the same code, in any size or crop of a picture.

They are the extrema of the scale-normalized Laplacian (Lindeberg, 1998).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from pipeline.features.copies.codes import codes

# x and y are fractions of the picture's longer side, in 255ths.
LANDMARK = np.dtype([("x", "u1"), ("y", "u1"), ("code", "<u4")])
COUNT = 48
PIXELS = 128 * 96
SIGMAS = (1.2 * 2 ** (np.arange(9) / 3)).astype(np.float32)
MIN_CONTRAST = 1.0  # grey levels
WINDOW = 1.6  # of the surroundings that a code describes, in blob radii
KEY_BITS = 24
SHORT_KEYS, SHORT_KEY_BITS = 4, 14
MAX_WRONG_BITS = 6
MIN_MATCHES = 3
MAX_ZOOM = 2.5
TOLERANCE = 0.015  # of the longer side


class Match(NamedTuple):
    """The point x + yj of one picture is at `scale * point + shift` in another. Their longer sides are 1."""

    scale: float
    shift: complex


def shrink(image: Image.Image, pixels: int) -> Image.Image:
    """The picture at about that area, whatever its shape."""
    aspect = min(max(image.width / image.height, 1 / 8), 8)
    size = round((pixels * aspect) ** 0.5), round((pixels / aspect) ** 0.5)
    return image.resize(size, Image.Resampling.LANCZOS)


def find_landmarks(image: Image.Image) -> np.ndarray:
    grey = np.asarray(shrink(image.convert("L"), PIXELS), np.float32)
    sigma, y, x, dark = _strongest_blobs(grey)
    landmarks = np.empty(len(x), LANDMARK)
    landmarks["x"] = np.rint((x + 0.5) / max(grey.shape) * 255)
    landmarks["y"] = np.rint((y + 0.5) / max(grey.shape) * 255)
    landmarks["code"] = codes(grey, y, x, WINDOW * sigma) * 2 + dark
    return landmarks


def index_keys(landmarks: np.ndarray) -> list[int]:
    """In a nearly blank picture the fine bits are noise, so the strongest landmarks give short keys too."""
    found = landmarks["code"].tolist()
    short = {~(code % 2**SHORT_KEY_BITS) for code in found[:SHORT_KEYS]}
    return sorted(short | {code % 2**KEY_BITS for code in found[: COUNT - SHORT_KEYS]})


def match_landmarks(ours: np.ndarray, theirs: np.ndarray) -> Match | None:
    """Where our picture lies in theirs, by the vote of the landmarks that look alike."""
    wrong_bits = np.bitwise_count(ours["code"][:, None] ^ theirs["code"])
    i, j = np.nonzero(wrong_bits <= MAX_WRONG_BITS)
    if len(i) < MIN_MATCHES:
        return None
    best = np.argsort(wrong_bits[i, j], kind="stable")[:32]
    here, there = ((matched["x"] + 1j * matched["y"]) / 255 for matched in (ours[i[best]], theirs[j[best]]))
    # Each two matches propose a scale, which publishers change without turning the picture.
    a, b = np.nonzero(np.triu(np.abs(here[:, None] - here) > 4 * TOLERANCE))
    scales = ((there[a] - there[b]) / (here[a] - here[b])).real[:, None]
    misses = np.abs(scales * (here - here[a, None]) + there[a, None] - there)
    agreeing = (misses < TOLERANCE) & (scales > 1 / MAX_ZOOM) & (scales < MAX_ZOOM)
    votes = agreeing.sum(1)
    if votes.max(initial=0) < MIN_MATCHES:
        return None
    winner = votes.argmax()
    here, there = here[agreeing[winner]], there[agreeing[winner]]
    spread = here - here.mean()
    if min(here.std(), there.std()) < TOLERANCE:  # a huddle says nothing of scale
        return None
    scale = np.vdot(spread, there).real / np.vdot(spread, spread).real
    return Match(scale, (there - scale * here).mean())


def _strongest_blobs(grey: np.ndarray) -> tuple[np.ndarray, ...]:
    """Radius, row, column and darkness, located between the samples of scale space."""
    (blur_y, curve_y), (blur_x, curve_x) = map(_gaussians, grey.shape)
    laplacian = curve_y @ grey @ blur_x + blur_y @ grey @ curve_x
    strength = peak = np.abs(laplacian)
    peak = np.maximum(np.maximum(peak[:-2], peak[1:-1]), peak[2:])
    peak = np.maximum(np.maximum(peak[:, :-2], peak[:, 1:-1]), peak[:, 2:])
    peak = np.maximum(np.maximum(peak[..., :-2], peak[..., 1:-1]), peak[..., 2:])
    at = np.argwhere((strength[1:-1, 1:-1, 1:-1] == peak) & (peak > MIN_CONTRAST)) + 1

    def near(step: np.ndarray | int) -> np.ndarray:
        return np.asarray(strength[tuple((at + step).T)])

    axes = np.eye(3, dtype=int)
    slope = np.array([(near(u) - near(-u)) / 2 for u in axes]).T
    curve = np.empty((len(at), 3, 3))
    for i, u in enumerate(axes):
        curve[:, i, i] = near(u) + near(-u) - 2 * near(0) - 1e-3  # never singular on a plateau
        for j, v in enumerate(axes[:i]):
            curve[:, i, j] = curve[:, j, i] = (near(u + v) + near(-u - v) - near(u - v) - near(v - u)) / 4
    offset = -np.linalg.solve(curve, slope[..., None])[..., 0]
    level, y, x = (at + offset.clip(-1, 1)).T
    sigma = SIGMAS[0] * 2 ** (level / 3)
    # Ridges curve one way only, and a point slides along them; blobs at the edge change with every trim.
    roundness = np.linalg.det(curve[:, 1:, 1:]).clip(0) / np.trace(curve[:, 1:, 1:], axis1=1, axis2=2) ** 2
    margin = np.min([y, x, grey.shape[0] - 1 - y, grey.shape[1] - 1 - x], axis=0) / (WINDOW * sigma)
    worth = near(0) * roundness**0.5 * (margin / 3).clip(0, 1) ** 2
    best = np.argsort(-worth, kind="stable")[:COUNT]
    return sigma[best], y[best], x[best], laplacian[tuple(at[best].T)] > 0


@lru_cache(maxsize=32)
def _gaussians(length: int) -> tuple[np.ndarray, np.ndarray]:
    """Per scale, the matrices that blur a line and take its second derivative, mirrored at the ends."""
    frequency = np.pi * np.arange(length, dtype=np.float32) / length
    cosines = np.cos(np.outer(np.arange(length, dtype=np.float32) + 0.5, frequency))
    cosines /= np.linalg.norm(cosines, axis=0)
    squared = (SIGMAS[:, None, None] * frequency) ** 2
    blurred = cosines * np.exp(-np.minimum(squared / 2, 30))  # the cap avoids slow subnormal numbers
    return blurred @ cosines.T, (blurred * -squared) @ cosines.T
