"""The encoders that a config names, with or without the archive as their cache."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from newsblaster.config import Config
from newsblaster.store.archive import Archive, thumbnail_key
from newsblaster.store.vectors import StoredVectorCache
from pipeline import encoders  # whose `Encoders` loads NumPy only when it is first used
from pipeline.encoders.repository import ModelRepository
from pipeline.progress import Progress, silent


def image_model_name(config: Config) -> str:
    """Returns the image model's name on the hub, or for a folder, a stamp of its weights."""
    if not isinstance(folder := config.image_model, Path):
        return config.models.image

    return ModelRepository(folder).stamp


def without_image_model(config: Config) -> Config:
    return config.model_copy(update={"models": config.models.model_copy(update={"image": "none"})})


class _NoCache:
    """A cache that stores nothing, so that people's queries leave no trace."""

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        return {}

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        pass


class _ReadOnlyCache:
    """Reads the archive's vectors, and keeps new ones in memory."""

    def __init__(self, archive: Archive) -> None:
        self._stored = StoredVectorCache(archive)
        self._new: defaultdict[str, dict[str, bytes]] = defaultdict(dict)

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        new = self._new[encoder]
        return self._stored.get(encoder, keys) | {key: new[key] for key in keys if key in new}

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        self._new[encoder].update(vectors)


def read_only_encoders(config: Config, archive: Archive) -> "encoders.Encoders":
    cache = _ReadOnlyCache(archive)
    return encoders.Encoders(config.named_text_model, config.image_model, cache, silent, thumbnail_key)


def query_encoders(
    config: Config, progress: Progress = silent, factory: "Callable[..., encoders.Encoders] | None" = None
) -> "encoders.Encoders":
    return (factory or encoders.Encoders)(config.named_text_model, config.image_model, _NoCache(), progress)


def stored_encoders(
    config: Config,
    archive: Archive,
    progress: Progress = silent,
    factory: "Callable[..., encoders.Encoders] | None" = None,
) -> "encoders.Encoders":
    """Returns encoders that cache in the archive. `factory` stands in for the `Encoders` class."""
    return (factory or encoders.Encoders)(
        config.named_text_model, config.image_model, StoredVectorCache(archive), progress, thumbnail_key
    )
