"""Drawn scenes whose regions and words are known."""

from itertools import permutations

import numpy as np
from PIL import Image

from pipeline.annotate.records import Wording

COLOURS = {
    "sky": (70, 130, 235),
    "grass": (40, 160, 50),
    "sand": (235, 210, 130),
    "brick": (180, 40, 40),
    "kite": (240, 60, 220),
    "road": (50, 50, 50),
}
COMMON = ("sky", "grass", "sand", "brick")
PAIRS = list(permutations(COMMON, 2))


def draw(path, upper, lower, seed):
    """One thing above another, with a little noise."""
    random = np.random.default_rng(seed)
    pixels = np.repeat([COLOURS[upper], COLOURS[lower]], 32, axis=0)[:, None] + random.normal(
        0, 4, (64, 96, 3)
    )
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)
    return path


def album(folder, pairs, seed=0):
    """The photos of the pairs, and what is said of them."""
    photos = [draw(folder / f"{seed + n}.png", *pair, seed + n) for n, pair in enumerate(pairs)]
    return photos, [Wording(tuple(sorted(pair))) for pair in pairs]


def halves(named):
    """The names in the middle of the upper half, and of the lower."""
    height, width = named.mask.shape
    return tuple(named.words[named.mask[row, width // 2]] for row in (height // 5, 4 * height // 5))


def best_two(annotator, photos):
    return [set(annotator.words_[np.argsort(-row)[:2]]) for row in annotator.predict_proba(photos)]


def words_found(annotator, unseen):
    """Of the eight in the `unseen` photos."""
    return sum(
        len(words & set(pair)) for words, pair in zip(best_two(annotator, unseen), PAIRS[::3], strict=True)
    )
