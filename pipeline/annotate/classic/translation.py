"""Duygulu, Barnard, de Freitas and Forsyth (2002), "Object recognition as machine translation".

The slides leave out the chance that a word is aligned with a given region. Here it is the same for each
region of a photo, as in IBM Model 1. A photo's words are the mean of its blobs' rows of the lexicon. Words
are compared by their distributions over blobs, and a group of merged words goes by its commonest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt
from scipy.sparse.csgraph import connected_components

from pipeline.annotate.classic.blobs import Blobs
from pipeline.annotate.classic.em import climb
from pipeline.annotate.classic.method import Method
from pipeline.annotate.classic.regions import Regions
from pipeline.annotate.classic.tables import TINY, Indices, Table, shares
from pipeline.annotate.records import NamedRegions, Wording
from pipeline.errors import UnusableInputError
from pipeline.features.segments import normalized_cuts, touching
from pipeline.progress import Progress

DEAREST_CUT = 0.2


@dataclass(eq=False, repr=False)
class Translation(Method):
    blobs: PositiveInt = 500
    rounds: PositiveInt = 30
    refuse_below: Annotated[float, Field(ge=0, lt=1)] = 0  # a blob's best word needs this probability
    merge_words_within: NonNegativeFloat = 0  # symmetric KL divergence, in nats
    merge_regions: bool = True

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._blobs = Blobs(np.vstack(vectors), self.blobs)
        seen = self._blobs.counts(vectors)
        self._learn(seen, said)
        self._leaders = np.arange(len(self.words_))
        if self.merge_words_within:
            self._leaders = self._group_leaders(seen, said)
            said = np.minimum(said @ np.eye(len(self.words_), dtype=np.float32)[self._leaders], 1)
            self._learn(seen, said)
        if self.refuse_below:
            predicted = self.lexicon_.argmax(axis=1)[self.lexicon_.max(axis=1) >= self.refuse_below]
            if not len(predicted):
                raise UnusableInputError(
                    f"No word is as likely as refuse_below = {self.refuse_below}. Choose a lower value."
                )
            self._learn(seen, said * np.isin(np.arange(len(self.words_)), predicted))
        groups = (self.words_[self._leaders == leader].tolist() for leader in np.unique(self._leaders))
        self.merged_words_ = [tuple(group) for group in groups if len(group) > 1]

    def _learn(self, seen: Table, said: Table) -> None:
        self.lexicon_, self.likelihoods_ = learn_lexicon(seen, said, self.rounds, self.progress)

    def _group_leaders(self, seen: Table, said: Table) -> Indices:
        profiles = shares(self.lexicon_.T * seen.sum(axis=0))
        profiles = 0.99 * profiles + 0.01 / profiles.shape[1]  # or one unshared blob would part any two words
        crossed = profiles @ np.log(profiles).T
        divergence = crossed.diagonal()[:, None] - crossed
        divergence = (divergence + divergence.T) / (2 * self.merge_words_within)
        groups = normalized_cuts(np.exp(-divergence) * (divergence < 1), DEAREST_CUT)
        return np.asarray(((groups[:, None] == groups) * said.sum(axis=0)).argmax(axis=1))

    def _rows(self, photo: Regions) -> Table:
        rows = self.lexicon_[self._blobs(photo.vectors)]
        return np.asarray(rows * (rows.max(axis=1, keepdims=True) >= self.refuse_below))

    def _word_scores(self, photo: Regions) -> Table:
        return np.asarray(
            self._rows(photo).mean(axis=0)[self._leaders] / np.bincount(self._leaders)[self._leaders]
        )

    def _named(self, photo: Regions) -> NamedRegions:
        names = [str(self.words_[row.argmax()]) if row.any() else None for row in self._rows(photo)]
        if not self.merge_regions:
            return NamedRegions(photo.mask.copy(), tuple(names))
        alike = np.array([[a is not None and a == b for a in names] for b in names])
        _, merged = connected_components(touching(photo.mask) & alike, directed=False)
        firsts = np.unique(merged, return_index=True)[1]
        return NamedRegions(merged.astype(np.uint8)[photo.mask], tuple(names[n] for n in firsts))


def learn_lexicon(seen: Table, said: Table, rounds: int, progress: Progress) -> tuple[Table, list[float]]:
    """Each word's probability given each blob, from each photo's counts of both; and EM's log-likelihoods."""
    mixtures = shares(seen) * (seen > 0)

    def step(lexicon: Table) -> tuple[float, Table]:
        chances = mixtures @ lexicon + TINY
        likelihood = (said * np.log(chances)).sum(dtype=np.float64)
        return float(likelihood), shares(lexicon * (mixtures.T @ (said / chances)))

    return climb(shares(seen.T @ said), step, rounds, progress)
