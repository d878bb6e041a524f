"""The base of the relevance models: each training photo is a hidden state, with a kernel density of regions.

Multiplying the densities of a photo's regions, as the papers do, treats them as independent evidence and
leaves all the weight on one training photo. `evidence` is how many independent regions a photo counts as.
The papers name no regions. Here a region takes the word that is likely both for it alone and for its photo.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from pipeline.annotate.classic.arrays import FloatArray, normalize_logs
from pipeline.annotate.classic.base import ClassicAnnotator
from pipeline.annotate.classic.gaussians import GaussianKernels
from pipeline.annotate.classic.regions import ImageRegions, RegionLayout
from pipeline.annotate.classic.scaling import FeatureKind
from pipeline.annotate.records import CaptionTerms, NamedRegions

# This tempers the densities, since one photo alone cannot tell which of its words a region shows.
REGION_DENSITY_POWER = 0.2


@dataclass(eq=False, repr=False)
class RelevanceModel(ClassicAnnotator):
    regions: RegionLayout = "grid"
    # This applies only to the classic features.
    descriptor: Literal["colour-texture", "dct"] = "colour-texture"
    # Scaled regions lie about 1 from their mean.
    bandwidth: Annotated[float, Field(ge=0.01, le=100)] = 0.2
    evidence: Annotated[PositiveFloat, Field(le=1000)] = 4
    smoothing: Annotated[float, Field(ge=0, le=1)] = 0.05  # the weight of the whole collection's words

    @abstractmethod
    def _word_model(self, labels: FloatArray) -> FloatArray:
        """Estimates each word's probability from each row of counts."""

    def _layout(self) -> RegionLayout:
        return self.regions

    def _feature_kind(self) -> FeatureKind:
        return "siglip" if self.features == "siglip" else self.descriptor

    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._kernels = GaussianKernels(vectors, self.bandwidth)
        self._log_counts = np.log([len(rows) for rows in vectors], dtype=np.float32)
        collection = self._word_model(labels.mean(axis=0))
        self._word_given_photo = (1 - self.smoothing) * self._word_model(labels) + self.smoothing * collection

    def _log_densities(self, photo: ImageRegions) -> FloatArray:
        """Returns the log density of each region under each training photo."""
        return np.asarray(
            normalize_logs(self._kernels.log_kernels(photo.vectors), axis=1)[1] - self._log_counts
        )

    def _expected_words(self, densities: FloatArray) -> FloatArray:
        return np.asarray(normalize_logs(self.evidence * densities.mean(axis=0))[0] @ self._word_given_photo)

    def _word_scores(self, photo: ImageRegions) -> FloatArray:
        return self._expected_words(self._log_densities(photo))

    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions:
        densities = self._log_densities(photo)
        region_words = normalize_logs(REGION_DENSITY_POWER * densities)[0] @ self._word_given_photo
        lift = self._expected_words(densities) / self._word_given_photo.mean(axis=0)
        return self._name_by_best_score(photo, region_words * np.sqrt(lift))
