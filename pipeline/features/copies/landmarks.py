"""Blobs that are found again, with the same code, in any size or crop of a picture.

They are the extrema of the scale-normalized Laplacian (Lindeberg, 1998). A blob's code is the signs of its
surroundings' projections on Hermite functions, which neither brightness nor contrast changes.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite import hermvander
from PIL import Image

# x and y are fractions of the picture's width and height, in 255ths.
LANDMARK = np.dtype([("x", "u1"), ("y", "u1"), ("code", "<u4")])
COUNT = 48
PIXELS = 128 * 96
SIGMAS = (1.2 * 2 ** (np.arange(9) / 3)).astype(np.float32)
MIN_CONTRAST = 1.0  # grey levels
WINDOW = 1.6  # the Hermite functions' width, in blob radii
ORDERS = 6
# Coarse terms first, as they are the steadiest. The three left out only repeat whether the blob is dark.
TERMS = sorted(set(np.ndindex(ORDERS, ORDERS)) - {(0, 0), (0, 2), (2, 0)}, key=lambda t: (sum(t), t))[:31]
KEY_BITS = 24
MAX_WRONG_BITS = 5
MIN_MATCHES = 3
TOLERANCE = 0.02  # of the picture's side


class Placement(NamedTuple):
    """The point p of one picture is at `scale * p + shift` in another, as (x, y) fractions of their sides."""

    scale: np.ndarray
    shift: np.ndarray


def shrink(image: Image.Image, pixels: int) -> Image.Image:
    """The picture at about that area, whatever its shape."""
    aspect = min(max(image.width / image.height, 1 / 8), 8)
    size = round((pixels * aspect) ** 0.5), round((pixels / aspect) ** 0.5)
    return image.resize(size, Image.Resampling.LANCZOS)


def find_landmarks(image: Image.Image) -> np.ndarray:
    grey = np.asarray(shrink(image.convert("L"), PIXELS), np.float32)
    sigma, y, x, dark = _strongest_blobs(grey)
    rows, columns = _hermite(y, sigma, grey.shape[0]), _hermite(x, sigma, grey.shape[1])
    terms = rows @ grey @ columns.transpose(0, 2, 1)
    flat = rows.sum(2)[:, :, None] * columns.sum(2)[:, None, :]
    terms -= flat * terms[:, :1, :1] / flat[:, :1, :1]  # as if the local mean had been subtracted
    bits = np.column_stack([dark, *(terms[:, i, j] > 0 for i, j in TERMS)])
    landmarks = np.empty(len(x), LANDMARK)
    landmarks["x"] = np.rint((x + 0.5) / grey.shape[1] * 255)
    landmarks["y"] = np.rint((y + 0.5) / grey.shape[0] * 255)
    landmarks["code"] = bits @ (1 << np.arange(32))
    return landmarks


def index_keys(landmarks: np.ndarray) -> list[int]:
    return [int(key) for key in np.unique(landmarks["code"] % 2**KEY_BITS)]


def match_landmarks(ours: np.ndarray, theirs: np.ndarray) -> Placement | None:
    """The placement of our picture in theirs on which most look-alike landmarks agree."""
    wrong_bits = np.bitwise_count(ours["code"][:, None] ^ theirs["code"])
    i, j = np.nonzero(wrong_bits <= MAX_WRONG_BITS)
    if len(i) < MIN_MATCHES:
        return None
    best = np.argsort(wrong_bits[i, j], kind="stable")[:32]
    here, there = (np.column_stack([m["x"], m["y"]]) / 255 for m in (ours[i[best]], theirs[j[best]]))
    # Each two matches propose a placement.
    a, b = np.triu_indices(len(best), 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        scales = (there[a] - there[b]) / (here[a] - here[b])
    plausible = ((scales > 0.4) & (scales < 2.5)).all(1)
    if not plausible.any():
        return None
    a, scales = a[plausible], scales[plausible, None]
    misses = np.abs(scales * (here - here[a, None]) + there[a, None] - there)
    agreeing = (misses[..., 0] < TOLERANCE) & (misses[..., 1] < TOLERANCE)
    chosen = agreeing[agreeing.sum(1).argmax()]
    if chosen.sum() < MIN_MATCHES:
        return None
    here, there = here[chosen], there[chosen]
    scale = ((here - here.mean(0)) * there).mean(0) / here.var(0)
    return Placement(scale, there.mean(0) - scale * here.mean(0))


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


def _hermite(centre: np.ndarray, sigma: np.ndarray, length: int) -> np.ndarray:
    """The Hermite functions around each centre: (blob, order, pixel)."""
    t = ((np.arange(length) - centre[:, None]) / (WINDOW * sigma[:, None])).clip(-7, 7)
    functions = hermvander(t, ORDERS - 1) * np.exp(-(t**2) / 2)[..., None]
    return np.ascontiguousarray(functions.transpose(0, 2, 1), np.float32)
