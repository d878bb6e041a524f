"""What the relevance models share: each training photo is a hidden state, with a kernel density of regions.

Multiplying the densities of a photo's regions, as the papers do, treats them as independent evidence and
leaves all the weight on one training photo. `evidence` is how many independent regions a photo counts as.
The papers name no regions. Here a region takes the word that both it, alone, and its photo make likely.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from pipeline.annotate.classic.kernels import Kernels
from pipeline.annotate.classic.method import Method
from pipeline.annotate.classic.regions import Layout, Regions
from pipeline.annotate.classic.scaling import Kind
from pipeline.annotate.classic.tables import Table, from_logs
from pipeline.annotate.records import NamedRegions, Wording

SOFTNESS = 0.2  # a power of the densities, since one photo alone cannot tell which of its words a region is


@dataclass(eq=False, repr=False)
class RelevanceModel(Method):
    regions: Layout = "grid"
    descriptor: Literal["colour-texture", "dct"] = "colour-texture"  # of the classic features
    bandwidth: Annotated[float, Field(ge=0.01, le=100)] = 0.2  # where all regions lie about 1 from their mean
    evidence: Annotated[PositiveFloat, Field(le=1000)] = 4
    smoothing: Annotated[float, Field(ge=0, le=1)] = 0.05  # the weight of the whole collection's words

    @abstractmethod
    def _word_model(self, said: Table) -> Table:
        """Each row's estimate of each word, from its counts."""

    def _layout(self) -> Layout:
        return self.regions

    def _kind(self) -> Kind:
        return "siglip" if self.features == "siglip" else self.descriptor

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._kernels = Kernels(vectors, self.bandwidth)
        self._log_counts = np.log([len(rows) for rows in vectors], dtype=np.float32)
        collection = self._word_model(said.mean(axis=0))
        self._table = (1 - self.smoothing) * self._word_model(said) + self.smoothing * collection

    def _log_densities(self, photo: Regions) -> Table:
        """Of each region, under each training photo."""
        return np.asarray(from_logs(self._kernels.logs(photo.vectors), axis=1)[1] - self._log_counts)

    def _expected_words(self, densities: Table) -> Table:
        return np.asarray(from_logs(self.evidence * densities.mean(axis=0))[0] @ self._table)

    def _word_scores(self, photo: Regions) -> Table:
        return self._expected_words(self._log_densities(photo))

    def _named(self, photo: Regions) -> NamedRegions:
        densities = self._log_densities(photo)
        alone = from_logs(SOFTNESS * densities)[0] @ self._table
        return self._best_names(
            photo, alone * np.sqrt(self._expected_words(densities) / self._table.mean(axis=0))
        )
