"""Finds keypoints: blobs that recur, with the same descriptor, in any size or crop of an image.

They are the extrema of the scale-normalized Laplacian (Lindeberg, 1998).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from pipeline.duplicates.descriptors import compute_descriptors

# x and y are fractions of the image's longer side, in 255ths.
KEYPOINT = np.dtype([("x", "u1"), ("y", "u1"), ("descriptor", "<u4")])
MAX_KEYPOINTS = 48
PIXELS = 128 * 96
SIGMAS = (1.2 * 2 ** (np.arange(9) / 3)).astype(np.float32)
MIN_CONTRAST = 1.0  # grey levels
WINDOW = 1.6  # of the surroundings that a descriptor describes, in blob radii
KEY_BITS = 24
SHORT_KEYS, SHORT_KEY_BITS = 4, 14
MAX_HAMMING_DISTANCE = 6
MIN_MATCHES = 3
MAX_ZOOM = 2.5
TOLERANCE = 0.015  # of the longer side


class KeypointMatch(NamedTuple):
    """The point x + yj of one image is at `scale * point + shift` in another. Longer sides are 1."""

    scale: float
    shift: complex


def shrink(image: Image.Image, pixels: int) -> Image.Image:
    """Resizes the image to about that many pixels, whatever its shape."""
    aspect = min(max(image.width / image.height, 1 / 8), 8)
    size = round((pixels * aspect) ** 0.5), round((pixels / aspect) ** 0.5)
    return image.resize(size, Image.Resampling.LANCZOS)


def find_keypoints(image: Image.Image) -> np.ndarray:
    grey = np.asarray(shrink(image.convert("L"), PIXELS), np.float32)
    sigma, y, x, dark = _strongest_blobs(grey)
    keypoints = np.empty(len(x), KEYPOINT)
    keypoints["x"] = np.rint((x + 0.5) / max(grey.shape) * 255)
    keypoints["y"] = np.rint((y + 0.5) / max(grey.shape) * 255)
    keypoints["descriptor"] = compute_descriptors(grey, y, x, WINDOW * sigma) * 2 + dark
    return keypoints


def index_keys(keypoints: np.ndarray) -> list[int]:
    # In a nearly blank image the fine bits are noise, so the strongest keypoints also give short keys.
    descriptors = keypoints["descriptor"].tolist()
    short = {~(descriptor % 2**SHORT_KEY_BITS) for descriptor in descriptors[:SHORT_KEYS]}
    return sorted(
        short | {descriptor % 2**KEY_BITS for descriptor in descriptors[: MAX_KEYPOINTS - SHORT_KEYS]}
    )


def match_keypoints(ours: np.ndarray, theirs: np.ndarray) -> KeypointMatch | None:
    """Estimates where our image lies in theirs, by a vote of the keypoints with similar descriptors."""
    distances = np.bitwise_count(ours["descriptor"][:, None] ^ theirs["descriptor"])
    i, j = np.nonzero(distances <= MAX_HAMMING_DISTANCE)
    if len(i) < MIN_MATCHES:
        return None
    best = np.argsort(distances[i, j], kind="stable")[:32]
    source, target = (
        (matched["x"] + 1j * matched["y"]) / 255 for matched in (ours[i[best]], theirs[j[best]])
    )
    # Each pair of matches proposes a scale. Publishers resize images, but do not rotate them.
    a, b = np.nonzero(np.triu(np.abs(source[:, None] - source) > 4 * TOLERANCE))
    scales = ((target[a] - target[b]) / (source[a] - source[b])).real[:, None]
    errors = np.abs(scales * (source - source[a, None]) + target[a, None] - target)
    inliers = (errors < TOLERANCE) & (scales > 1 / MAX_ZOOM) & (scales < MAX_ZOOM)
    votes = inliers.sum(1)
    if votes.max(initial=0) < MIN_MATCHES:
        return None
    winner = votes.argmax()
    source, target = source[inliers[winner]], target[inliers[winner]]
    spread = source - source.mean()
    if min(source.std(), target.std()) < TOLERANCE:  # points this close together cannot give a scale
        return None
    scale = np.vdot(spread, target).real / np.vdot(spread, spread).real
    return KeypointMatch(scale, (target - scale * source).mean())


def _strongest_blobs(grey: np.ndarray) -> tuple[np.ndarray, ...]:
    """Returns each blob's radius, row, column and darkness, interpolated between samples of scale space."""
    (blur_y, curve_y), (blur_x, curve_x) = map(_gaussians, grey.shape)
    laplacian = curve_y @ grey @ blur_x + blur_y @ grey @ curve_x
    strength = peak = np.abs(laplacian)
    peak = np.maximum(np.maximum(peak[:-2], peak[1:-1]), peak[2:])
    peak = np.maximum(np.maximum(peak[:, :-2], peak[:, 1:-1]), peak[:, 2:])
    peak = np.maximum(np.maximum(peak[..., :-2], peak[..., 1:-1]), peak[..., 2:])
    peaks = np.argwhere((strength[1:-1, 1:-1, 1:-1] == peak) & (peak > MIN_CONTRAST)) + 1

    def strength_at(step: np.ndarray | int) -> np.ndarray:
        return np.asarray(strength[tuple((peaks + step).T)])

    axes = np.eye(3, dtype=int)
    gradient = np.array([(strength_at(u) - strength_at(-u)) / 2 for u in axes]).T
    hessian = np.empty((len(peaks), 3, 3))
    for i, u in enumerate(axes):
        hessian[:, i, i] = (
            strength_at(u) + strength_at(-u) - 2 * strength_at(0) - 1e-3
        )  # never singular on a plateau
        for j, v in enumerate(axes[:i]):
            hessian[:, i, j] = hessian[:, j, i] = (
                strength_at(u + v) + strength_at(-u - v) - strength_at(u - v) - strength_at(v - u)
            ) / 4
    offset = -np.linalg.solve(hessian, gradient[..., None])[..., 0]
    level, y, x = (peaks + offset.clip(-1, 1)).T
    sigma = SIGMAS[0] * 2 ** (level / 3)
    # Ridges curve one way only, and a point slides along them; blobs at the edge change with every trim.
    roundness = (
        np.linalg.det(hessian[:, 1:, 1:]).clip(0) / np.trace(hessian[:, 1:, 1:], axis1=1, axis2=2) ** 2
    )
    margin = np.min([y, x, grey.shape[0] - 1 - y, grey.shape[1] - 1 - x], axis=0) / (WINDOW * sigma)
    score = strength_at(0) * roundness**0.5 * (margin / 3).clip(0, 1) ** 2
    best = np.argsort(-score, kind="stable")[:MAX_KEYPOINTS]
    return sigma[best], y[best], x[best], laplacian[tuple(peaks[best].T)] > 0


@lru_cache(maxsize=32)
def _gaussians(length: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns matrices for each scale that blur a line and take its second derivative, with mirrored ends."""
    frequency = np.pi * np.arange(length, dtype=np.float32) / length
    cosines = np.cos(np.outer(np.arange(length, dtype=np.float32) + 0.5, frequency))
    cosines /= np.linalg.norm(cosines, axis=0)
    squared = (SIGMAS[:, None, None] * frequency) ** 2
    blurred = cosines * np.exp(-np.minimum(squared / 2, 30))  # the cap avoids slow subnormal numbers
    return blurred @ cosines.T, (blurred * -squared) @ cosines.T
