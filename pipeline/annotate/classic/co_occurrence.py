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

from pipeline.annotate.classic.arrays import FloatArray, normalize
from pipeline.annotate.classic.base import ClassicAnnotator
from pipeline.annotate.classic.blobs import BlobQuantizer
from pipeline.annotate.classic.regions import ImageRegions, RegionLayout
from pipeline.annotate.records import CaptionTerms, NamedRegions


@dataclass(eq=False, repr=False)
class CoOccurrence(ClassicAnnotator):
    blobs: PositiveInt = 500

    def _layout(self) -> RegionLayout:
        return "grid"

    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._blobs = BlobQuantizer(np.vstack(vectors), self.blobs)
        self._word_given_blob = normalize(self._blobs.histograms(vectors).T @ labels)

    def _word_scores(self, photo: ImageRegions) -> FloatArray:
        return np.asarray(self._word_given_blob[self._blobs.assign(photo.vectors)].mean(axis=0))

    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions:
        return self._name_by_best_score(photo, self._word_given_blob[self._blobs.assign(photo.vectors)])
