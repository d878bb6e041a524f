"""Drawn scenes whose regions and words are known."""

from itertools import permutations

import numpy as np
from PIL import Image

from pipeline.annotate.records import CaptionTerms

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


def draw_photo(path, upper, lower, seed):
    """Draws one colour above another, with a little noise."""
    rng = np.random.default_rng(seed)
    rows = np.repeat([COLOURS[upper], COLOURS[lower]], 32, axis=0)
    pixels = rows[:, None] + rng.normal(0, 4, (64, 96, 3))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)
    return path


def draw_photos(folder, pairs, seed=0):
    """Returns a photo of each pair, and its caption terms."""
    photos = [draw_photo(folder / f"{seed + n}.png", *pair, seed + n) for n, pair in enumerate(pairs)]
    return photos, [CaptionTerms(tuple(sorted(pair))) for pair in pairs]


def names_of_halves(named):
    """Returns the region names in the middle of the upper half and of the lower half."""
    height, width = named.mask.shape
    return tuple(named.words[named.mask[row, width // 2]] for row in (height // 5, 4 * height // 5))


def top_two_words(annotator, photos):
    return [set(annotator.words_[np.argsort(-row)[:2]]) for row in annotator.predict_proba(photos)]


def count_correct_words(annotator, unseen):
    """Counts how many of the eight true words of the `unseen` photos are predicted."""
    return sum(
        len(words & set(pair))
        for words, pair in zip(top_two_words(annotator, unseen), PAIRS[::3], strict=True)
    )
