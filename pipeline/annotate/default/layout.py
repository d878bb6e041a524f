"""Relations as hints of where things are, and as claims to check against the named regions."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.special import softmax

from pipeline.annotate.default.segments import Segments, centres
from pipeline.annotate.records import NamedRegions, Relation
from pipeline.encoders import Matrix

# Where the subject lies from the object, down and across.
DIRECTIONS = {"above": (-1, 0), "on top of": (-1, 0), "below": (1, 0), "left": (0, -1), "right": (0, 1)}
TOUCHING = ("on top of", "beside", "near", "in")
SIZES = {"larger": 1, "smaller": -1}

PULL = 3.0  # in log odds, across the whole photo
CLEAR_OFFSET = 0.15  # of the photo's side
CLEAR_RATIO = 2


def guided(scores: Matrix, words: Sequence[str], relations: Iterable[Relation], segments: Segments) -> Matrix:
    """Log odds by piece and word, with each related noun drawn to its side of where the other seems to be."""
    moved = scores.copy()
    for subject, name, other in relations:
        if name in DIRECTIONS and subject in words and other in words:
            pair = [words.index(subject), words.index(other)]
            along = segments.places @ DIRECTIONS[name]
            spread = softmax(scores, axis=1)[:, pair] * segments.areas[:, None] + 1e-9
            middle = np.mean(along @ spread / spread.sum(axis=0))
            moved[:, pair] += PULL * np.outer(along - middle, (1, -1))
    return moved


def holds(relation: Relation, regions: NamedRegions) -> bool:
    """Whether the regions plainly bear it out. Depth and colour cannot be read from them."""
    subject, name, other = relation
    if subject == other or subject not in regions.words or other not in regions.words:
        return False
    this, that = (regions.mask == regions.words.index(word) for word in (subject, other))
    tests = []
    if name in DIRECTIONS:
        places = centres(len(regions.mask))
        tests.append(
            (places[this].mean(axis=0) - places[that].mean(axis=0)) @ DIRECTIONS[name] > CLEAR_OFFSET
        )
    if name in TOUCHING:
        tests.append((binary_dilation(this) & that).any())
    if name in SIZES:
        tests.append((this.sum() / that.sum()) ** SIZES[name] > CLEAR_RATIO)
    return bool(tests) and all(tests)
