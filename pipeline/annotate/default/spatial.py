"""Uses spatial relations as hints of where things are, and checks them against the named regions."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.special import softmax

from pipeline.annotate.default.segments import Segments, cell_centres
from pipeline.annotate.records import NamedRegions, Relation
from pipeline.encoders import Matrix

# Each direction leads from the object to the subject, as (down, across).
DIRECTIONS = {"above": (-1, 0), "on top of": (-1, 0), "below": (1, 0), "left": (0, -1), "right": (0, 1)}
TOUCHING = ("on top of", "beside", "near", "in")
SIZES = {"larger": 1, "smaller": -1}

HINT_WEIGHT = 3.0  # in logits, across the whole photo
MIN_OFFSET = 0.15  # as a fraction of the photo's side
MIN_SIZE_RATIO = 2


def apply_relation_hints(
    scores: Matrix, words: Sequence[str], relations: Iterable[Relation], segments: Segments
) -> Matrix:
    """Shifts logits, by segment and word, so that each related noun moves to its own side of the other."""
    adjusted = scores.copy()
    for subject, name, object_ in relations:
        if name in DIRECTIONS and subject in words and object_ in words:
            pair = [words.index(subject), words.index(object_)]
            projections = segments.positions @ DIRECTIONS[name]
            weights = softmax(scores, axis=1)[:, pair] * segments.areas[:, None] + 1e-9
            middle = np.mean(projections @ weights / weights.sum(axis=0))
            adjusted[:, pair] += HINT_WEIGHT * np.outer(projections - middle, (1, -1))
    return adjusted


def relation_holds(relation: Relation, regions: NamedRegions) -> bool:
    """Returns whether the regions clearly support the relation. They cannot show depth or colour."""
    subject, name, object_ = relation
    if subject == object_ or subject not in regions.words or object_ not in regions.words:
        return False
    subject_mask, object_mask = (regions.mask == regions.words.index(word) for word in (subject, object_))
    checks = []
    if name in DIRECTIONS:
        positions = cell_centres(len(regions.mask))
        offset = positions[subject_mask].mean(axis=0) - positions[object_mask].mean(axis=0)
        checks.append(offset @ DIRECTIONS[name] > MIN_OFFSET)
    if name in TOUCHING:
        checks.append((binary_dilation(subject_mask) & object_mask).any())
    if name in SIZES:
        checks.append((subject_mask.sum() / object_mask.sum()) ** SIZES[name] > MIN_SIZE_RATIO)
    return bool(checks) and all(checks)
