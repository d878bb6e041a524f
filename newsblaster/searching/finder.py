"""Ranks the archive's photos for a description or an example."""

from collections.abc import Collection
from pathlib import Path

from newsblaster.config import Config
from newsblaster.errors import LONGEST_ECHO, InputError
from newsblaster.searching.indexing import (
    Version,
    present_version,
    query_encoders,
    stored_encoders,
    updated_index,
    vectors_of,
)
from newsblaster.store import filters, revisions
from newsblaster.store.archive import Archive
from newsblaster.store.filters import Filters
from pipeline.progress import Progress, silent
from pipeline.retrieval import Hit, PhotoIndex, Query, describe

SPARE = 20  # hits, for those that turn out to have gone


class Finder:
    """Keeps the models and the index from one search to the next."""

    def __init__(self, config: Config, progress: Progress = silent) -> None:
        self.config, self._progress = config, progress
        self._encoders = query_encoders(config, progress)
        self._version: Version | None = None
        self._index: PhotoIndex | None = None

    def describing(self, text: str) -> Query:
        return describe(text, self._encoders)

    def like_file(self, path: Path) -> Query:
        if not self._encoders.sees:
            raise InputError('Searching by a picture needs an image model, but [models] has image = "none".')
        return Query(self._encoders.photos([path])[0])

    def like_photo(self, archive: Archive, photo: str) -> Query:
        found, pixels, _ = vectors_of(archive, stored_encoders(self.config, archive), [photo])
        if not found:
            raise InputError(f'The archive has no photo "{photo[:LONGEST_ECHO]}" to search by.')
        return (
            Query(pixels[0])
            if self._encoders.sees
            else self.describing(revisions.of(archive, found)[0].caption)
        )

    def rank(
        self,
        archive: Archive,
        query: Query,
        limit: int,
        narrowed: Filters | None = None,
        but: Collection[str] = (),
    ) -> list[Hit]:
        if (version := present_version(self.config, archive)) != self._version:
            self._index = updated_index(self.config, archive, version, self._progress)
            self._version = version
        if self._index is None:
            return []
        hits = self._index.rank(query, limit + SPARE, filters.allowed(archive, narrowed or Filters()))
        present = {
            found.photo
            for found in revisions.of(archive, (hit.id for hit in hits if hit.id not in but))
            if archive.thumbnail(found.file, "small").exists()
        }
        return [hit for hit in hits if hit.id in present][:limit]
