"""Mori, Takahashi and Oka (1999), "Image-to-word transformation based on dividing and vector quantizing
images with words".

Each block of a grid inherits all its photo's words, and each cluster of blocks counts them. A photo's words
are the mean of its blocks'. The slides give no features, so the blocks have the colour and texture of
`translation`'s regions.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import PositiveInt

from pipeline.annotate.classic.blobs import Blobs
from pipeline.annotate.classic.method import Method
from pipeline.annotate.classic.regions import Layout, Regions
from pipeline.annotate.classic.tables import Table, shares
from pipeline.annotate.records import NamedRegions, Wording


@dataclass(eq=False, repr=False)
class CoOccurrence(Method):
    blobs: PositiveInt = 500

    def _layout(self) -> Layout:
        return "grid"

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._blobs = Blobs(np.vstack(vectors), self.blobs)
        self._table = shares(self._blobs.counts(vectors).T @ said)

    def _word_scores(self, photo: Regions) -> Table:
        return np.asarray(self._table[self._blobs(photo.vectors)].mean(axis=0))

    def _named(self, photo: Regions) -> NamedRegions:
        return self._best_names(photo, self._table[self._blobs(photo.vectors)])
