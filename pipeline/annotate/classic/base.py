"""The base class of the classic annotators: their interface, their vocabulary and their region features."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Literal, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from pipeline.annotate.classic.arrays import FloatArray
from pipeline.annotate.classic.regions import (
    ImageRegions,
    RegionLayout,
    colour_texture_features,
    dct_features,
    siglip_features,
)
from pipeline.annotate.classic.scaling import FeatureKind, FeatureScaler
from pipeline.annotate.records import CaptionTerms, NamedRegions, label_matrix, select_vocabulary
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError
from pipeline.options import Configurable
from pipeline.progress import Progress, silent
from pipeline.threads import map_on_cores

T = TypeVar("T")
U = TypeVar("U")

SCALER_SAMPLE_SIZE = 200  # This many photos set the scale of the features.
BATCH_SIZE = 64


@dataclass(eq=False, repr=False)
class ClassicAnnotator(Configurable, ABC):
    """A subclass's further fields are its options."""

    injected = ("encoders", "progress")

    encoders: Encoders
    progress: Progress = silent
    features: Literal["classic", "siglip"] = "classic"
    vocabulary: PositiveInt = 1000  # Only this many of the commonest words are learned.

    def fit(self, X: Sequence[Path], y: Sequence[CaptionTerms]) -> Self:
        self.set_params(**self.get_params())
        if len(X) != len(y):
            raise UnusableInputError(f"There are {len(X)} photos, but words for {len(y)}.")
        words = select_vocabulary(y, self.vocabulary)
        self.words_ = np.array(words, np.str_)
        labels = label_matrix(y, words).astype(np.float32)

        # Shuffling makes the first photos a fair sample, so the rest can be scaled as they stream by.
        order = np.random.default_rng(0).permutation(len(y))
        order = order[labels[order].any(axis=1)]
        photos = self._extract_features([X[n] for n in order])
        sample = list(islice(photos, SCALER_SAMPLE_SIZE))
        self._scaler = FeatureScaler(np.vstack([photo.vectors for photo in sample]), self._feature_kind())
        self._fit(map(self._scale, chain(sample, photos)), labels[order], [y[n] for n in order])
        return self

    def predict_proba(self, X: Sequence[Path]) -> NDArray[np.float64]:
        rows = self._map_files(self._word_scores, X, "Annotating photos")
        return np.array(rows, np.float64).reshape(len(X), len(self.words_)).clip(0, 1)

    def name_regions(self, X: Sequence[Path]) -> list[NamedRegions]:
        return self._map_files(self._name_photo_regions, X, "Naming regions")

    @abstractmethod
    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        """`labels` has a row for each photo, with 1 for each of its words. No row is all zeros."""

    @abstractmethod
    def _word_scores(self, photo: ImageRegions) -> FloatArray: ...

    @abstractmethod
    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions: ...

    def _layout(self) -> RegionLayout:
        return "segments"

    def _feature_kind(self) -> FeatureKind:
        return "siglip" if self.features == "siglip" else "colour-texture"

    def _extract_features(self, paths: Sequence[Path]) -> Iterator[ImageRegions]:
        if self._feature_kind() == "siglip":
            return siglip_features(paths, self._layout(), self.progress, self.encoders)
        extract = dct_features if self._feature_kind() == "dct" else colour_texture_features
        return extract(paths, self._layout(), self.progress)

    def _scale(self, photo: ImageRegions) -> ImageRegions:
        return photo._replace(vectors=self._scaler.transform(photo.vectors))

    def _name_by_best_score(self, photo: ImageRegions, scores: FloatArray) -> NamedRegions:
        return NamedRegions(photo.mask.copy(), tuple(self.words_[scores.argmax(axis=1)].tolist()))

    def _map_files(
        self, function: Callable[[ImageRegions], U], paths: Sequence[Path], activity: str
    ) -> list[U]:
        photos = map(self._scale, self._extract_features(paths))
        return self._map_with_progress(function, photos, len(paths), activity)

    def _map_with_progress(
        self, function: Callable[[T], U], items: Iterable[T], total: int, activity: str
    ) -> list[U]:
        results: list[U] = []
        for result in parallel_map(function, items):
            results.append(result)
            self.progress(activity, len(results), total)
        return results


def parallel_map(function: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """Maps in threads and in order, never more than a batch ahead of the consumer."""
    stream = iter(items)
    while batch := list(islice(stream, BATCH_SIZE)):
        yield from map_on_cores(function, batch)
