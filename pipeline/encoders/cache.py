"""Caches vectors, so that nothing is encoded twice.

Archives store the keys that are built here, so their form must not change. The store imports this module, so
it must not load NumPy.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol
from zipfile import BadZipFile, ZipFile

from filelock import FileLock

from pipeline.files import content_key


def encoder_key(model_stamp: str, kind: str) -> str:
    """Returns the name under which a model's vectors of one kind ("sentence", "prompt", "photo") are kept."""
    return f"{model_stamp}/{kind}"


def text_key(text: str) -> str:
    return content_key(text.encode())


def image_key(file_content: bytes) -> str:
    return content_key(file_content)


class VectorCache(Protocol):
    """Stores vectors by `encoder_key`, and then by `text_key` or `image_key`."""

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        """Returns the vectors of those keys that are in the cache."""

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None: ...


class MemoryCache:
    def __init__(self) -> None:
        self._vectors: defaultdict[str, dict[str, bytes]] = defaultdict(dict)

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        cached = self._vectors[encoder]
        return {key: cached[key] for key in keys if key in cached}

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        self._vectors[encoder].update(vectors)


class FolderCache(MemoryCache):
    """Keeps a few thousand vectors in one zip file per encoder, whose checksums reveal any damage."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        path = self._folder / f"{encoder}.zip"
        if encoder not in self._vectors and path.exists():
            with FileLock(path.with_suffix(".lock")):
                try:
                    with ZipFile(path) as archive:
                        super().put(encoder, {key: archive.read(key) for key in archive.namelist()})
                except BadZipFile:
                    path.unlink()
        return super().get(encoder, keys)

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        super().put(encoder, vectors)
        path = self._folder / f"{encoder}.zip"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")), ZipFile(path, "a") as archive:
            for key in vectors.keys() - archive.namelist():
                archive.writestr(key, vectors[key])
