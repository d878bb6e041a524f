"""An archive's keywords: built in at first, and then learned from its captions and corrections."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from pipeline.annotate.default import layout
from pipeline.annotate.default.evidence import Captions, Correction, Corrections, Prior
from pipeline.annotate.default.segments import segment
from pipeline.annotate.default.vocabulary import (
    BACKDROPS,
    BUILT_IN,
    SCENES,
    SYNONYMS,
    as_keyword,
    prompts,
    visible,
)
from pipeline.annotate.records import Annotation, Keyword, NamedRegions, Relation, Wording, mentions
from pipeline.encoders import Encoders, Matrix, View

__all__ = ["MOST_CAPTIONS", "Annotation", "Correction", "Keyword", "Keyworder"]

THRESHOLD = 0.55
MOST_KEYWORDS = 8
CAPTION_ODDS = 1.5  # what a photo's own caption adds to a word's log odds: too little to overrule the pixels

MOST_CAPTIONS = 3000
FEWEST_CAPTIONS = 50
FEWEST_MENTIONS = 5
MOST_CANDIDATES = 200  # each costs a pass of the text encoder, once
LEAST_RANK = 0.85  # how high a word must put the photos whose captions have it, on average

REGION_SHARPNESS = 100.0  # from cosine to log odds
BACKDROP_HANDICAP = 0.3  # in log odds
BATCH = 64


class Keyworder:
    """`vectors` and `wordings` are those of captioned photos, the newest first. No photo is encoded."""

    def __init__(
        self,
        encoders: Encoders,
        vectors: Matrix | None = None,
        wordings: Sequence[Wording] = (),
        corrections: Sequence[Correction] = (),
        threshold: float = THRESHOLD,
    ) -> None:
        self._encoders, self._threshold = encoders, threshold
        wordings = [_in_keywords(wording) for wording in wordings[:MOST_CAPTIONS]]
        enough = vectors is not None and len(wordings) >= FEWEST_CAPTIONS
        seen = np.asarray(vectors, np.float32)[: len(wordings)] if enough else None
        corrections = [each._replace(word=as_keyword(each.word)) for each in corrections if each.word.strip()]
        confirmed = sorted({each.word for each in corrections if each.visible}.difference(BUILT_IN))

        learned = visible(confirmed, encoders) + ([] if seen is None else self._learnable(seen, wordings))
        self._guessed = tuple(dict.fromkeys((*BUILT_IN, *learned)))
        # Any other word, such as a name, stays on the photos for which it was confirmed.
        self.words = tuple(dict.fromkeys((*self._guessed, *confirmed)))
        self._prompts = self._prompts_with(self._guessed[len(BUILT_IN) :])
        self._prior = Prior(self._guessed, self._prompts)
        self._captions = (
            None if seen is None else Captions(seen, self._prior(seen), mentions(wordings, self._guessed))
        )
        corrections = [each for each in corrections if each.word in self.words]
        corrected = np.array([each.vector for each in corrections], np.float32)
        corrected = corrected.reshape(-1, self._prompts.shape[1])
        self._corrections = Corrections(corrections, self._odds(corrected), self.words)

    def keywords(self, vectors: Matrix, wordings: Sequence[Wording] = ()) -> list[list[Keyword]]:
        """Each photo's sure keywords, best first. `wordings` are those of the photos' own captions."""
        if not len(vectors):
            return []
        vectors = np.asarray(vectors, np.float32)
        odds = self._corrections(vectors, self._odds(vectors))
        if wordings:
            odds += CAPTION_ODDS * mentions([_in_keywords(wording) for wording in wordings], self.words)
        guesses = odds[:, len(self._guessed) :]
        guesses[np.isfinite(guesses)] = -np.inf
        return [
            [
                Keyword(self.words[n], float(row[n]))
                for n in np.argsort(-row)[:MOST_KEYWORDS]
                if row[n] >= self._threshold
            ]
            for row in expit(odds)
        ]

    def annotate(self, paths: Sequence[Path], wordings: Sequence[Wording]) -> Iterator[Annotation]:
        """Keywords and regions, from the pass that also gives the photos their vectors."""
        photos = zip(self._encoders.views(paths), wordings, strict=True)
        backdrops = prompts(BACKDROPS, self._encoders.shipped)
        while batch := list(islice(photos, BATCH)):
            found = self.keywords(np.array([view.vector for view, _ in batch]), [said for _, said in batch])
            for (view, said), keywords in zip(batch, found, strict=True):
                things = [word for word, _ in keywords if word in self._guessed and word not in SCENES]
                yield Annotation(
                    keywords, self._regions(view, things, _in_keywords(said).relations, backdrops)
                )

    def _odds(self, vectors: Matrix) -> Matrix:
        odds = self._prior(vectors)
        if self._captions:
            odds = self._captions(vectors, odds)
        return np.pad(odds, ((0, 0), (0, len(self.words) - len(self._guessed))))

    def _prompts_with(self, words: Sequence[str]) -> Matrix:
        built_in = prompts(BUILT_IN, self._encoders.shipped)
        return np.vstack([built_in, prompts(words, self._encoders)]) if words else built_in

    def _learnable(self, vectors: Matrix, wordings: Sequence[Wording]) -> list[str]:
        """The captions' words that SigLIP finds, untaught, in the photos of those captions."""
        counts = Counter(word for wording in wordings for word in wording.words if word not in SYNONYMS)
        frequent = [word for word, count in counts.most_common() if count >= FEWEST_MENTIONS]
        words = visible(frequent, self._encoders)[:MOST_CANDIDATES]
        odds = Prior((*BUILT_IN, *words), self._prompts_with(words))(vectors)[:, len(BUILT_IN) :]
        ranks = _mean_ranks(odds, mentions(wordings, words))
        return [word for word, rank in zip(words, ranks, strict=True) if rank >= LEAST_RANK]

    def _regions(
        self, view: View, things: list[str], relations: Sequence[Relation], backdrops: Matrix
    ) -> NamedRegions:
        if not things:
            return NamedRegions(np.zeros((2 * len(view.patches),) * 2, np.uint8), (None,))
        segments = segment(view, self._encoders)
        rivals = backdrops[[word not in things for word in BACKDROPS]]
        candidates = np.vstack([self._prompts[[self.words.index(word) for word in things]], rivals])
        scores = REGION_SHARPNESS * segments.smoothed(segments.contrast(segments.meanings @ candidates.T))
        scores[:, len(things) :] -= BACKDROP_HANDICAP
        regions = segments.named(
            layout.guided(scores, things, relations, segments), things + [None] * len(rivals)
        )
        return replace(regions, relations=tuple(each for each in relations if layout.holds(each, regions)))


def _in_keywords(wording: Wording) -> Wording:
    def keyword(word: str) -> str:
        return SYNONYMS.get(word, word)

    relations = (Relation(keyword(a), name, keyword(b)) for a, name, b in wording.relations)
    return Wording(tuple(dict.fromkeys(map(keyword, wording.words))), tuple(dict.fromkeys(relations)))


def _mean_ranks(scores: Matrix, said: NDArray[np.bool_]) -> Matrix:
    """For each column, the chance that a photo with the word outscores one without."""
    ranks, count = scores.argsort(axis=0).argsort(axis=0), said.sum(axis=0)
    pairs = np.maximum(count * (len(said) - count), 1)
    return np.asarray(((ranks * said).sum(axis=0) - count * (count - 1) / 2) / pairs)
