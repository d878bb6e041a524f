"""Scores how likely each word is to be visible: zero-shot, then adjusted by captions and by corrections."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from pipeline.annotate.default.ridge import KernelRidge
from pipeline.annotate.default.vocabulary import BUILT_IN, COMMON
from pipeline.encoders import Matrix, l2_normalize

# These convert a cosine similarity to a logit. The docs report how well they are calibrated.
LOGIT_SCALE, LOGIT_BIAS, COMMON_WORD_BONUS = 30.0, -5.9, 2.4
WHITENING_REGULARIZATION = 15.0

CAPTION_GAMMA, CAPTION_ALPHA = 3.0, 0.5
CORRECTION_GAMMA, CORRECTION_ALPHA = 8.0, 0.3
CORRECTION_MARGIN = 3.0  # A correction pushes its word's logit at least this far from 0.
MAX_CORRECTIONS = 500  # Only this many of a word's latest corrections affect other photos.
SAME_PHOTO_SIMILARITY = 0.998
MIN_PROBABILITY = 1e-4


class KeywordCorrection(NamedTuple):
    vector: Matrix
    word: str
    visible: bool


def whiten_prompts(prompts: Matrix, n_reference: int) -> Matrix:
    """Centres and whitens prompts by the first `n_reference`, since what those share tells none apart."""
    directions = l2_normalize(prompts - prompts[:n_reference].mean(axis=0))
    reference = directions[:n_reference]
    penalty = WHITENING_REGULARIZATION * np.eye(reference.shape[1], dtype=np.float32)
    covariance = reference.T @ reference + penalty
    return l2_normalize(np.linalg.solve(covariance, directions.T).T.astype(np.float32))


class ZeroShotScorer:
    """Gives the logits of words before any learning. The first prompts must be the built-in words'."""

    def __init__(self, words: Sequence[str], prompts: Matrix) -> None:
        self._weights = LOGIT_SCALE * whiten_prompts(prompts, len(BUILT_IN))
        self._offsets = np.array(
            [LOGIT_BIAS + COMMON_WORD_BONUS * (word in COMMON) for word in words], np.float32
        )

    def score(self, vectors: Matrix) -> Matrix:
        return vectors @ self._weights.T + self._offsets


class CaptionAdjustment:
    """Learns from captions, by one step of EM.

    Captions omit most of what is visible and mention much that is not. So each only shifts the probability
    for its own photo, by as much as that word's mentions have proved reliable. The shifts then carry over to
    similar photos.
    """

    def __init__(self, vectors: Matrix, logits: Matrix, labels: NDArray[np.bool_]) -> None:
        prior = expit(logits)
        base_rate = (labels.sum(axis=0) + 0.5) / (len(labels) + 1)
        rate_if_visible, rate_if_absent = (
            ((weights * labels).sum(axis=0) + base_rate) / (weights.sum(axis=0) + 1)
            for weights in (prior, 1 - prior)
        )
        rate_if_visible = np.maximum(rate_if_visible, rate_if_absent)
        if_mentioned = np.log(rate_if_visible / rate_if_absent)
        if_omitted = np.log((1 - rate_if_visible) / (1 - rate_if_absent))
        posterior = expit(logits + np.where(labels, if_mentioned, if_omitted))
        self._shift = KernelRidge(
            vectors, (posterior - prior).astype(np.float32), CAPTION_GAMMA, CAPTION_ALPHA
        )

    def apply(self, vectors: Matrix, logits: Matrix) -> Matrix:
        probabilities = expit(logits) + self._shift.predict(vectors)
        return np.asarray(logit(probabilities.clip(MIN_PROBABILITY, 1 - MIN_PROBABILITY)), np.float32)


class CorrectionAdjustment:
    """Applies the editor's corrections. Each decides its own photo, and shifts similar photos by less.

    Of two corrections of one word on one photo, the later counts.
    """

    def __init__(
        self, corrections: Sequence[KeywordCorrection], logits: Matrix, words: Sequence[str]
    ) -> None:
        """`logits` has a row for each correction."""
        columns = {word: column for column, word in enumerate(words)}
        latest = {
            (correction.word, correction.vector.tobytes()): row for row, correction in enumerate(corrections)
        }
        rows = defaultdict(list)
        for row in sorted(latest.values()):
            rows[columns[corrections[row].word]].append(row)
        self._by_column = {}
        for column, word_rows in rows.items():
            vectors = np.array([corrections[row].vector for row in word_rows], np.float32)
            signs = np.array([1 if corrections[row].visible else -1 for row in word_rows], np.float32)
            residuals = signs * np.maximum(CORRECTION_MARGIN - signs * logits[word_rows, column], 0)
            last = slice(-MAX_CORRECTIONS, None)
            shift = KernelRidge(vectors[last], residuals[last, None], CORRECTION_GAMMA, CORRECTION_ALPHA)
            self._by_column[column] = vectors, signs, shift

    def apply(self, vectors: Matrix, logits: Matrix) -> Matrix:
        logits = logits.copy()
        for column, (corrected, signs, shift) in self._by_column.items():
            logits[:, column] += shift.predict(vectors)[:, 0]
            photos, matches = np.nonzero(vectors @ corrected.T > SAME_PHOTO_SIMILARITY)
            logits[photos, column] = signs[matches] * np.inf
        return logits
