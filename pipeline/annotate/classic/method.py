"""What the classic annotators share: the contract, the vocabulary, and the way from files to regions."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Literal, Self, TypeVar

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray
from pydantic import PositiveInt

from pipeline.annotate.classic import regions as sources
from pipeline.annotate.classic.regions import Layout, Regions
from pipeline.annotate.classic.scaling import Kind, Scaling
from pipeline.annotate.classic.tables import Table
from pipeline.annotate.records import NamedRegions, Wording
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError
from pipeline.options import Configurable
from pipeline.progress import Progress, silent

T = TypeVar("T")
U = TypeVar("U")

SAMPLED = 200  # photos that set the scale of the features
BATCH = 64


@dataclass(eq=False, repr=False)
class Method(Configurable, ABC):
    """A subclass's further fields are its options."""

    given = ("encoders", "progress")

    encoders: Encoders
    progress: Progress = silent
    features: Literal["classic", "siglip"] = "classic"
    vocabulary: PositiveInt = 1000  # the commonest words

    def fit(self, X: Sequence[Path], y: Sequence[Wording]) -> Self:
        self.set_params(**self.get_params())
        if len(X) != len(y):
            raise UnusableInputError(f"There are {len(X)} photos, but words for {len(y)}.")
        counts = Counter(word for wording in y for word in dict.fromkeys(wording.words))
        words = sorted(word for word, _ in counts.most_common(self.vocabulary))
        if not words:
            raise UnusableInputError("No photo has a keyword or a caption to learn words from.")
        self.words_ = np.array(words, np.str_)
        self._columns = {word: column for column, word in enumerate(words)}

        # Shuffled, so that the first photos are a fair sample and the rest can be scaled as they stream by.
        order = np.random.default_rng(0).permutation(len(y))
        order = order[[any(word in self._columns for word in y[n].words) for n in order]]
        said = np.zeros((len(order), len(words)), np.float32)
        for row, n in zip(said, order, strict=True):
            row[[self._columns[word] for word in y[n].words if word in self._columns]] = 1
        photos = self._read([X[n] for n in order])
        sample = list(islice(photos, SAMPLED))
        self._scaling = Scaling(np.vstack([photo.vectors for photo in sample]), self._kind())
        self._fit(map(self._scaled, chain(sample, photos)), said, [y[n] for n in order])
        return self

    def predict_proba(self, X: Sequence[Path]) -> NDArray[np.float64]:
        rows = self._of_files(self._word_scores, X, "Annotating photos")
        return np.array(rows, np.float64).reshape(len(X), len(self.words_)).clip(0, 1)

    def name_regions(self, X: Sequence[Path]) -> list[NamedRegions]:
        return self._of_files(self._named, X, "Naming regions")

    @abstractmethod
    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        """`said` has a row for each photo, with 1 for each of its words. No row is empty."""

    @abstractmethod
    def _word_scores(self, photo: Regions) -> Table: ...

    @abstractmethod
    def _named(self, photo: Regions) -> NamedRegions: ...

    def _layout(self) -> Layout:
        return "segments"

    def _kind(self) -> Kind:
        return "siglip" if self.features == "siglip" else "colour-texture"

    def _read(self, paths: Sequence[Path]) -> Iterator[Regions]:
        if self._kind() == "siglip":
            return sources.siglip(paths, self._layout(), self.progress, self.encoders)
        source = sources.dct if self._kind() == "dct" else sources.colour_and_texture
        return source(paths, self._layout(), self.progress)

    def _scaled(self, photo: Regions) -> Regions:
        return photo._replace(vectors=self._scaling(photo.vectors))

    def _best_names(self, photo: Regions, scores: Table) -> NamedRegions:
        return NamedRegions(photo.mask.copy(), tuple(self.words_[scores.argmax(axis=1)].tolist()))

    def _of_files(self, work: Callable[[Regions], U], paths: Sequence[Path], activity: str) -> list[U]:
        return self._each(work, map(self._scaled, self._read(paths)), len(paths), activity)

    def _each(self, work: Callable[[T], U], items: Iterable[T], total: int, activity: str) -> list[U]:
        results: list[U] = []
        for result in on_all_cores(work, items):
            results.append(result)
            self.progress(activity, len(results), total)
        return results


def on_all_cores(work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """In order, and never far ahead of the reader."""
    stream = iter(items)
    with ThreadPoolExecutor(cpu_count()) as pool:
        while batch := list(islice(stream, BATCH)):
            yield from pool.map(work, batch)
