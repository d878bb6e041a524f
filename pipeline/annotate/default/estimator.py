"""The default annotator, for a given set of photos and their words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt
from scipy.special import expit

from pipeline.annotate.default.evidence import distinctive
from pipeline.annotate.default.naming import Namer
from pipeline.annotate.default.ridge import Ridge
from pipeline.annotate.default.segments import segment
from pipeline.annotate.default.vocabulary import prompts
from pipeline.annotate.records import KEYWORDS, NamedRegions, Wording, mentions
from pipeline.encoders import Encoders, Matrix
from pipeline.errors import UnusableInputError
from pipeline.options import Configurable
from pipeline.progress import Progress, silent

SLOPE = 42.0  # from cosine to log odds
TRUST = 0.8  # in SigLIP's reading of a word, until the photos tell otherwise
SHARPNESS, NOISE = 4.0, 0.05
WORTHWHILE = 0.4  # the chance from which giving a common word does more for recall than against precision
FEW_PHOTOS = 10  # a word learned from this many needs half that chance, since it is so seldom given
LEAST_CHANCE = 1e-4
REGION_PHOTOS = 1000


@dataclass(eq=False, repr=False)
class DefaultAnnotator(Configurable):
    """SigLIP's own reading of each word, and kernel ridge regression on where the training words differ.

    If `balanced`, a photo's best five are chosen for the mean precision and recall of all words, however
    rare: a fairly likely rare word goes before a common one. If not, they are simply its likeliest.
    """

    given = ("encoders", "progress")

    encoders: Encoders
    progress: Progress = silent
    features: Literal["siglip"] = "siglip"
    vocabulary: PositiveInt = 1000  # the commonest words
    balanced: bool = True

    def fit(self, X: Sequence[Path], y: Sequence[Wording]) -> Self:
        counts = Counter(word for wording in y for word in dict.fromkeys(wording.words))
        words = sorted(word for word, _ in counts.most_common(self.vocabulary))
        if not words:
            raise UnusableInputError("No photo has a keyword or a caption to learn words from.")
        self.words_ = np.array(words, np.str_)
        photos = [
            (path, wording) for path, wording in zip(X, y, strict=True) if set(wording.words) & set(words)
        ]
        sample = [photos[n] for n in np.random.default_rng(0).permutation(len(photos))[:REGION_PHOTOS]]
        views = self.encoders.views([path for path, _ in sample])
        self._sample = [segment(view, self.encoders) for view in views], [wording for _, wording in sample]
        self.__dict__.pop("_namer", None)  # an earlier fit's

        vectors = self.encoders.photos([path for path, _ in photos])
        said = mentions([wording for _, wording in photos], words).astype(np.float32)
        self._prompts = prompts(words, self.encoders)
        self._directions = SLOPE * distinctive(self._prompts, len(words))
        self._counts, self._shares = said.sum(axis=0), said.mean(axis=0)
        odds = vectors @ self._directions.T
        self._offsets = _offsets(odds, self._shares)
        read = expit(odds + self._offsets) - self._shares
        self._trust = (((read * said).sum(axis=0) + TRUST) / ((read**2).sum(axis=0) + 1)).clip(0, TRUST)
        self._errors = Ridge(vectors, said - self._prior(vectors), SHARPNESS, NOISE)
        return self

    def predict_proba(self, X: Sequence[Path]) -> NDArray[np.float64]:
        """A word that balancing keeps out of a photo's best five is held just under them."""
        if not len(X):
            return np.empty((0, len(self.words_)))
        chances = self._chances(self.encoders.photos(X)).astype(np.float64)
        bars = WORTHWHILE * self._counts / (self._counts + FEW_PHOTOS)
        worth = (chances - bars) / np.sqrt(self._counts) if self.balanced else chances
        chosen = np.argsort(np.argsort(-worth, kind="stable")) < KEYWORDS
        least = chances.min(axis=1, keepdims=True, where=chosen, initial=1)
        return np.where(chosen, chances, np.minimum(chances, 0.99 * least))

    def name_regions(self, X: Sequence[Path]) -> list[NamedRegions]:
        named, words = [], self.words_.tolist()
        for view in self.encoders.views(X):
            segments = segment(view, self.encoders)
            named.append(
                segments.named(self._namer.scores(segments, self._chances(view.vector[None])[0]), words)
            )
        return named

    @cached_property
    def _namer(self) -> Namer:
        return Namer(*self._sample, self.words_.tolist(), self._prompts)

    def _prior(self, vectors: Matrix) -> Matrix:
        read = expit(vectors @ self._directions.T + self._offsets)
        return np.asarray(self._shares + self._trust * (read - self._shares), np.float32)

    def _chances(self, vectors: Matrix) -> Matrix:
        return (self._prior(vectors) + self._errors(vectors)).clip(LEAST_CHANCE, 1)


def _offsets(odds: Matrix, shares: Matrix) -> Matrix:
    """By bisection, what to add to each column's log odds so that its mean chance is its share."""
    offsets = -odds.mean(axis=0)
    for halving in range(12):
        offsets += 20 / 2**halving * np.sign(shares - expit(odds + offsets).mean(axis=0))
    return np.asarray(offsets)
