"""The default annotator, as an estimator that is fitted to photos and their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt
from scipy.special import expit

from pipeline.annotate.default.region_scorer import RegionScorer
from pipeline.annotate.default.ridge import KernelRidge
from pipeline.annotate.default.scoring import whiten_prompts
from pipeline.annotate.default.segments import segment_photo
from pipeline.annotate.default.vocabulary import encode_prompts
from pipeline.annotate.records import (
    KEYWORDS_PER_PHOTO,
    CaptionTerms,
    NamedRegions,
    label_matrix,
    select_vocabulary,
)
from pipeline.encoders import Encoders, Matrix
from pipeline.options import Configurable
from pipeline.progress import Progress, silent

LOGIT_SCALE = 42.0  # from cosine similarity to logit
MAX_ZERO_SHOT_WEIGHT = 0.8  # A word's weight starts here, and falls if the training photos disagree.
RIDGE_GAMMA, RIDGE_ALPHA = 4.0, 0.05
# Above this probability, predicting a common word gains more recall than it costs precision.
BALANCED_THRESHOLD = 0.4
RARE_WORD_PHOTOS = 10  # A word with this many photos has half that threshold, as it is seldom predicted.
MIN_PROBABILITY = 1e-4
MAX_REGION_PHOTOS = 1000


@dataclass(eq=False, repr=False)
class DefaultAnnotator(Configurable):
    """SigLIP's zero-shot score for each word, plus kernel ridge regression on its training residuals.

    If `balanced`, a photo's top five words are chosen to maximize the mean precision and recall of all words,
    however rare, so a fairly likely rare word goes before a common one. Otherwise they are its likeliest
    words.
    """

    injected = ("encoders", "progress")

    encoders: Encoders
    progress: Progress = silent
    features: Literal["siglip"] = "siglip"
    vocabulary: PositiveInt = 1000  # Only this many of the commonest words are learned.
    balanced: bool = True

    def fit(self, X: Sequence[Path], y: Sequence[CaptionTerms]) -> Self:
        words = select_vocabulary(y, self.vocabulary)
        self.words_ = np.array(words, np.str_)
        photos = [
            (path, caption) for path, caption in zip(X, y, strict=True) if set(caption.words) & set(words)
        ]
        sample = [photos[n] for n in np.random.default_rng(0).permutation(len(photos))[:MAX_REGION_PHOTOS]]
        views = self.encoders.photo_encodings([path for path, _ in sample])
        segments = [segment_photo(view, self.encoders) for view in views]
        self._region_sample = segments, [caption for _, caption in sample]
        self.__dict__.pop("_region_scorer", None)  # An earlier fit may have cached one.

        vectors = self.encoders.photos([path for path, _ in photos])
        labels = label_matrix([caption for _, caption in photos], words).astype(np.float32)
        self._prompts = encode_prompts(words, self.encoders)
        self._word_weights = LOGIT_SCALE * whiten_prompts(self._prompts, len(words))
        self._counts, self._frequencies = labels.sum(axis=0), labels.mean(axis=0)
        logits = vectors @ self._word_weights.T
        self._offsets = _calibrate_offsets(logits, self._frequencies)
        zero_shot = expit(logits + self._offsets) - self._frequencies
        slopes = ((zero_shot * labels).sum(axis=0) + MAX_ZERO_SHOT_WEIGHT) / ((zero_shot**2).sum(axis=0) + 1)
        self._zero_shot_weights = slopes.clip(0, MAX_ZERO_SHOT_WEIGHT)
        self._residuals = KernelRidge(vectors, labels - self._prior(vectors), RIDGE_GAMMA, RIDGE_ALPHA)
        return self

    def predict_proba(self, X: Sequence[Path]) -> NDArray[np.float64]:
        """A word that balancing keeps out of a photo's top five is capped just below them."""
        if not len(X):
            return np.empty((0, len(self.words_)))
        probabilities = self._probabilities(self.encoders.photos(X)).astype(np.float64)
        thresholds = BALANCED_THRESHOLD * self._counts / (self._counts + RARE_WORD_PHOTOS)
        gains = (probabilities - thresholds) / np.sqrt(self._counts) if self.balanced else probabilities
        chosen = np.argsort(np.argsort(-gains, kind="stable")) < KEYWORDS_PER_PHOTO
        lowest_chosen = probabilities.min(axis=1, keepdims=True, where=chosen, initial=1)
        return np.where(chosen, probabilities, np.minimum(probabilities, 0.99 * lowest_chosen))

    def name_regions(self, X: Sequence[Path]) -> list[NamedRegions]:
        regions, words = [], self.words_.tolist()
        for view in self.encoders.photo_encodings(X):
            segments = segment_photo(view, self.encoders)
            scores = self._region_scorer.score(segments, self._probabilities(view.vector[None])[0])
            regions.append(segments.to_regions(scores, words))
        return regions

    @cached_property
    def _region_scorer(self) -> RegionScorer:
        return RegionScorer(*self._region_sample, self.words_.tolist(), self._prompts)

    def _prior(self, vectors: Matrix) -> Matrix:
        zero_shot = expit(vectors @ self._word_weights.T + self._offsets)
        return np.asarray(
            self._frequencies + self._zero_shot_weights * (zero_shot - self._frequencies), np.float32
        )

    def _probabilities(self, vectors: Matrix) -> Matrix:
        return (self._prior(vectors) + self._residuals.predict(vectors)).clip(MIN_PROBABILITY, 1)


def _calibrate_offsets(logits: Matrix, frequencies: Matrix) -> Matrix:
    """Finds by bisection the offset to each column's logits that makes its mean probability its frequency."""
    offsets = -logits.mean(axis=0)
    for halving in range(12):
        offsets += 20 / 2**halving * np.sign(frequencies - expit(logits + offsets).mean(axis=0))
    return np.asarray(offsets)
