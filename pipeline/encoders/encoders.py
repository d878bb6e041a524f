"""Vectors for texts and photos, each computed once."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pipeline.defaults import IMAGE_MODEL, TEXT_MODEL
from pipeline.encoders.cache import FolderCache, MemoryCache, VectorCache
from pipeline.encoders.repository import Repository, cache_folder
from pipeline.encoders.vectors import Matrix, View
from pipeline.errors import UnusableInputError
from pipeline.files import content_key
from pipeline.progress import Progress, silent

T = TypeVar("T")

BATCH = 64  # the most work that a kill can lose
STORED_AS = np.dtype("<f2")  # far finer than the int8 models are


class Encoders:
    """Each method gives a unit vector a row. A model is loaded only when the cache lacks a vector."""

    def __init__(
        self,
        text: str | Path = TEXT_MODEL,
        image: str | Path | None = IMAGE_MODEL,
        cache: VectorCache | None = None,
        progress: Progress = silent,
        photo_key: Callable[[Path], str] = lambda path: content_key(path.read_bytes()),
    ) -> None:
        self._photo_key = photo_key
        self._text = Repository(text, progress)
        self._image = Repository(image, progress) if image else None
        self._cache = cache or MemoryCache()
        self._progress = progress
        self._towers: dict[str, Callable[[Any], Any]] = {}

    def __deepcopy__(self, memo: object) -> "Encoders":
        """scikit-learn copies an estimator's parameters, but models and cache are there to be shared."""
        return self

    @property
    def sees(self) -> bool:
        """Whether `photos` and `prompts` may be called."""
        return self._image is not None

    @cached_property
    def stamp(self) -> str:
        """Names the models, for what is made of their vectors and stored."""
        return " ".join(model.stamp for model in (self._text, self._image) if model)

    @cached_property
    def shipped(self) -> "Encoders":
        """For the texts that come with the product, which are encoded once a machine."""
        twin = copy(self)
        twin._cache = FolderCache(cache_folder())
        return twin

    def texts(self, texts: Sequence[str]) -> Matrix:
        return self._encode("sentence", texts, [content_key(text.encode()) for text in texts])

    def prompts(self, texts: Sequence[str]) -> Matrix:
        """Texts in the space of `photos`."""
        return self._encode("prompt", texts, [content_key(text.encode()) for text in texts])

    def photos(self, paths: Sequence[Path]) -> Matrix:
        return self._encode("photo", paths, [self._photo_key(path) for path in paths])

    def views(self, paths: Sequence[Path]) -> Iterator[View]:
        """They are too large to keep, but the same pass fills the cache for `photos`."""
        encoder = f"{self._model('photo').stamp}/photo"
        for start in range(0, len(paths), BATCH):
            batch = paths[start : start + BATCH]
            views = self._compute("photo", batch)
            vectors = (_packed(view.vector) for view in views)
            self._cache.put(encoder, dict(zip(map(self._photo_key, batch), vectors, strict=True)))
            self._progress("Encoding photos", start + len(batch), len(paths))
            yield from views

    def patches(self, paths: Sequence[Path]) -> Iterator[Matrix]:
        """Each photo's patch vectors, by row and column."""
        return (view.patches for view in self.views(paths))

    def regions(self, means: Matrix) -> Matrix:
        """Parts of a photo in the space of `photos`, from the mean of each part's patches."""
        return np.asarray(self._tower("region")(means))

    def _model(self, kind: str) -> Repository:
        if (model := self._text if kind == "sentence" else self._image) is None:
            raise UnusableInputError('This needs an image model, but [models] has image = "none".')
        return model

    def _encode(self, kind: str, items: Sequence[T], keys: Sequence[str]) -> Matrix:
        encoder = f"{self._model(kind).stamp}/{kind}"
        if not items:
            return np.empty((0, 0), np.float32)
        known = self._cache.get(encoder, keys)
        missing = [pair for pair in dict(zip(keys, items, strict=True)).items() if pair[0] not in known]
        for start in range(0, len(missing), BATCH):
            batch = dict(missing[start : start + BATCH])
            outputs = self._compute(kind, list(batch.values()))
            fresh = {
                key: _packed(out.vector if kind == "photo" else out)
                for key, out in zip(batch, outputs, strict=True)
            }
            self._cache.put(encoder, fresh)
            known |= fresh
            self._progress(f"Encoding {kind}s", start + len(batch), len(missing))
        vectors = np.frombuffer(b"".join(known[key] for key in keys), STORED_AS)
        return vectors.reshape(len(keys), -1).astype(np.float32)

    def _tower(self, kind: str) -> Callable[[Any], Any]:
        from pipeline.encoders import towers

        if kind not in self._towers:
            self._towers[kind] = getattr(towers, f"{kind}_tower")(self._model(kind))
        return self._towers[kind]

    def _compute(self, kind: str, items: Sequence[T]) -> list[Any]:
        from pipeline.encoders.runtime import core_count

        with ThreadPoolExecutor(core_count()) as pool:
            return list(pool.map(self._tower(kind), items))


def _packed(vector: Matrix) -> bytes:
    return vector.astype(STORED_AS).tobytes()
