"""Computes vectors for texts and photos, each only once."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pipeline.defaults import IMAGE_MODEL, MULTILINGUAL_MODEL, TEXT_MODEL
from pipeline.encoders.cache import FolderCache, MemoryCache, VectorCache, encoder_key, image_key, text_key
from pipeline.encoders.repository import ModelRepository, cache_folder
from pipeline.encoders.vectors import STORAGE_DTYPE, Matrix, PhotoEncoding, pack_vector
from pipeline.errors import UnusableInputError
from pipeline.progress import Progress, silent
from pipeline.threads import map_on_cores

T = TypeVar("T")

BATCH_SIZE = 64  # the most work that a killed process can lose


class Encoders:
    """Encodes each input as one row of unit length. A model is loaded only when the cache lacks a vector.

    A `kind` names what is encoded: a "sentence" by the text model, or a "prompt", "photo" or "region" by the
    image model. A text model that is named serves every language. Otherwise English has a model of its own.
    """

    def __init__(
        self,
        text: str | Path | None = None,
        image: str | Path | None = IMAGE_MODEL,
        cache: VectorCache | None = None,
        progress: Progress = silent,
        photo_key: Callable[[Path], str] = lambda path: image_key(path.read_bytes()),
    ) -> None:
        self._photo_key = photo_key
        self._text = ModelRepository(text or TEXT_MODEL, progress)
        self._multilingual_text = ModelRepository(text or MULTILINGUAL_MODEL, progress)
        self._image = ModelRepository(image, progress) if image else None
        self._cache = cache or MemoryCache()
        self._progress = progress
        self._loaded_models: dict[tuple[str | Path, str], Callable[[Any], Any]] = {}

    def __deepcopy__(self, memo: object) -> "Encoders":
        # scikit-learn copies an estimator's parameters, but the models and the cache must be shared.
        return self

    @property
    def has_image_model(self) -> bool:
        """Whether `photos` and `prompts` may be called."""
        return self._image is not None

    @cached_property
    def stamp(self) -> str:
        """Identifies the models, for anything that is derived from their vectors and stored."""
        return " ".join(model.stamp for model in (self._text, self._image) if model)

    @cached_property
    def shipped(self) -> "Encoders":
        """The same encoders with a machine-wide cache, for the texts that ship with the product."""
        return self._replace(self._text, FolderCache(cache_folder()))

    @cached_property
    def multilingual(self) -> "Encoders":
        """The encoders for texts that are not in English. Their model is downloaded on first use."""
        if self._multilingual_text == self._text:
            return self
        return self._replace(self._multilingual_text, self._cache)

    def texts(self, texts: Sequence[str]) -> Matrix:
        return self._encode("sentence", texts, [text_key(text) for text in texts])

    def prompts(self, texts: Sequence[str]) -> Matrix:
        """Encodes texts into the vector space of `photos`."""
        return self._encode("prompt", texts, [text_key(text) for text in texts])

    def photos(self, paths: Sequence[Path]) -> Matrix:
        return self._encode("photo", paths, [self._photo_key(path) for path in paths])

    def photo_encodings(self, paths: Sequence[Path]) -> Iterator[PhotoEncoding]:
        # Full encodings are too large to cache, but the same pass fills the cache for `photos`.
        encoder = encoder_key(self.repository("photo").stamp, "photo")
        for start in range(0, len(paths), BATCH_SIZE):
            batch = paths[start : start + BATCH_SIZE]
            encodings = self.run_model("photo", batch)
            vectors = (pack_vector(encoding.vector) for encoding in encodings)
            self._cache.put(encoder, dict(zip(map(self._photo_key, batch), vectors, strict=True)))
            self._progress("Encoding photos", start + len(batch), len(paths))
            yield from encodings

    def patches(self, paths: Sequence[Path]) -> Iterator[Matrix]:
        """Yields each photo's patch vectors, by row and column."""
        return (encoding.patches for encoding in self.photo_encodings(paths))

    def regions(self, means: Matrix) -> Matrix:
        """Encodes regions of a photo into the space of `photos`, given the mean of each region's patches."""
        return np.asarray(self.load_model("region")(means))

    def repository(self, kind: str) -> ModelRepository:
        """Returns the repository of the model that encodes this kind of input."""
        if (repository := self._text if kind == "sentence" else self._image) is None:
            raise UnusableInputError('This needs an image model, but [models] has image = "none".')
        return repository

    def load_model(self, kind: str) -> Callable[[Any], Any]:
        """Returns the function that encodes one input of this kind. The model is loaded only once."""
        from pipeline.encoders.loading import LOADERS  # ONNX Runtime is slow to import

        repository = self.repository(kind)
        if (key := (repository.location, kind)) not in self._loaded_models:
            self._loaded_models[key] = LOADERS[kind](repository)
        return self._loaded_models[key]

    def run_model(self, kind: str, inputs: Sequence[T]) -> list[Any]:
        """Encodes the inputs on all cores, bypassing the cache. Override it to encode elsewhere."""
        return map_on_cores(self.load_model(kind), inputs)

    def _replace(self, text: ModelRepository, cache: VectorCache) -> "Encoders":
        """Returns a copy that shares the loaded models."""
        encoders = copy(self)
        encoders._text, encoders._cache = text, cache
        for derived in "stamp", "shipped", "multilingual":
            vars(encoders).pop(derived, None)
        return encoders

    def _encode(self, kind: str, inputs: Sequence[T], keys: Sequence[str]) -> Matrix:
        model = self.repository(kind)
        # Caches hold prompts that were padded as for the default model, whichever model encoded them.
        has_stale_vectors = kind == "prompt" and model.location != IMAGE_MODEL
        encoder = encoder_key(model.stamp, "prompt-2" if has_stale_vectors else kind)
        if not inputs:
            return np.empty((0, 0), np.float32)
        cached = self._cache.get(encoder, keys)
        missing = [pair for pair in dict(zip(keys, inputs, strict=True)).items() if pair[0] not in cached]
        for start in range(0, len(missing), BATCH_SIZE):
            batch = dict(missing[start : start + BATCH_SIZE])
            outputs = self.run_model(kind, list(batch.values()))
            computed = {
                key: pack_vector(output.vector if kind == "photo" else output)
                for key, output in zip(batch, outputs, strict=True)
            }
            self._cache.put(encoder, computed)
            cached |= computed
            self._progress(f"Encoding {kind}s", start + len(batch), len(missing))
        vectors = np.frombuffer(b"".join(cached[key] for key in keys), STORAGE_DTYPE)
        return vectors.reshape(len(keys), -1).astype(np.float32)
