"""Where vectors are kept, so that nothing is encoded twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol
from zipfile import BadZipFile, ZipFile

from filelock import FileLock


class VectorCache(Protocol):
    """Vectors by encoder and by a digest of what was encoded."""

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        """Those of the keys that are present."""

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None: ...


class MemoryCache:
    def __init__(self) -> None:
        self._vectors: defaultdict[str, dict[str, bytes]] = defaultdict(dict)

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        known = self._vectors[encoder]
        return {key: known[key] for key in keys if key in known}

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        self._vectors[encoder].update(vectors)


class FolderCache(MemoryCache):
    """For some thousands of vectors: a zip file for each encoder, whose checksums expose any damage."""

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
