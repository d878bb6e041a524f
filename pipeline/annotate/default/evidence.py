"""How likely each word is to be in view: by SigLIP alone, then after captions, then after corrections."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from pipeline.annotate.default.ridge import Ridge
from pipeline.annotate.default.vocabulary import BUILT_IN, COMMON
from pipeline.encoders import Matrix, unit

# From cosine to log odds. docs/keywords.md tells how well they hold.
SLOPE, OFFSET, COMMON_BONUS = 30.0, -5.9, 2.4
WHITENING_DAMPER = 15.0

CAPTION_SHARPNESS, CAPTION_NOISE = 3.0, 0.5
CORRECTION_SHARPNESS, CORRECTION_NOISE = 8.0, 0.3
CORRECTED_ODDS = 3.0  # the log odds that a correction asks for
MOST_CORRECTIONS = 500  # of one word, the last, that move other photos
SAME_PHOTO = 0.998  # cosine
NEVER = 1e-4


class Correction(NamedTuple):
    vector: Matrix
    word: str
    visible: bool


def distinctive(prompts: Matrix, first: int) -> Matrix:
    """Without what many of the first prompts share, which tells none of them apart."""
    directions = unit(prompts - prompts[:first].mean(axis=0))
    basis = directions[:first]
    spread = basis.T @ basis + WHITENING_DAMPER * np.eye(basis.shape[1], dtype=np.float32)
    return unit(np.linalg.solve(spread, directions.T).T.astype(np.float32))


class Prior:
    """The log odds of words before any learning. The first prompts are those of the built-in words."""

    def __init__(self, words: Sequence[str], prompts: Matrix) -> None:
        self._weights = SLOPE * distinctive(prompts, len(BUILT_IN))
        self._offsets = np.array([OFFSET + COMMON_BONUS * (word in COMMON) for word in words], np.float32)

    def __call__(self, vectors: Matrix) -> Matrix:
        return vectors @ self._weights.T + self._offsets


class Captions:
    """One step of EM. Captions leave out most of what is in view and name much that is not, so each only
    shifts the belief in its own photo, by as much as that word's mentions have proved to mean. The shifts
    then carry over to like photos.
    """

    def __init__(self, vectors: Matrix, odds: Matrix, said: NDArray[np.bool_]) -> None:
        before = expit(odds)
        usual = (said.sum(axis=0) + 0.5) / (len(said) + 1)
        seen, unseen = (
            ((share * said).sum(axis=0) + usual) / (share.sum(axis=0) + 1) for share in (before, 1 - before)
        )
        seen = np.maximum(seen, unseen)
        after = expit(odds + np.where(said, np.log(seen / unseen), np.log((1 - seen) / (1 - unseen))))
        self._shift = Ridge(vectors, (after - before).astype(np.float32), CAPTION_SHARPNESS, CAPTION_NOISE)

    def __call__(self, vectors: Matrix, odds: Matrix) -> Matrix:
        return np.asarray(logit((expit(odds) + self._shift(vectors)).clip(NEVER, 1 - NEVER)), np.float32)


class Corrections:
    """Each settles its own photo, and moves like photos by less. Of two on one photo, the later counts."""

    def __init__(self, corrections: Sequence[Correction], odds: Matrix, words: Sequence[str]) -> None:
        """`odds` has a row for each correction."""
        columns = {word: column for column, word in enumerate(words)}
        latest = {(each.word, each.vector.tobytes()): row for row, each in enumerate(corrections)}
        rows = defaultdict(list)
        for row in sorted(latest.values()):
            rows[columns[corrections[row].word]].append(row)
        self._words = {}
        for column, own in rows.items():
            vectors = np.array([corrections[row].vector for row in own], np.float32)
            signs = np.array([1 if corrections[row].visible else -1 for row in own], np.float32)
            errors = signs * np.maximum(CORRECTED_ODDS - signs * odds[own, column], 0)
            last = slice(-MOST_CORRECTIONS, None)
            shift = Ridge(vectors[last], errors[last, None], CORRECTION_SHARPNESS, CORRECTION_NOISE)
            self._words[column] = vectors, signs, shift

    def __call__(self, vectors: Matrix, odds: Matrix) -> Matrix:
        odds = odds.copy()
        for column, (corrected, signs, shift) in self._words.items():
            odds[:, column] += shift(vectors)[:, 0]
            photos, verdicts = np.nonzero(vectors @ corrected.T > SAME_PHOTO)
            odds[photos, column] = signs[verdicts] * np.inf
        return odds
