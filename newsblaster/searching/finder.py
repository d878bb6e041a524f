"""Ranks the archive's photos for a description or an example."""

from math import log
from pathlib import Path
from typing import NamedTuple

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

# The encoders know few names, so a caption with the very words adds to a score: the more, the rarer they are.
PHRASE_BONUS = 0.15
COMMON = 1000  # photos, from which it adds nothing
LONGEST_PHRASE = 300


class Sought(NamedTuple):
    query: Query
    phrase: str = ""
    example: str = ""  # a photo, which is not to find itself


class Finder:
    """Keeps the models and the index from one search to the next."""

    def __init__(self, config: Config, progress: Progress = silent) -> None:
        self.config, self._progress = config, progress
        self._encoders = query_encoders(config, progress)
        self._version: Version | None = None
        self._index: PhotoIndex | None = None

    def describing(self, text: str) -> Sought:
        return Sought(describe(text, self._encoders), phrase=text if len(text) <= LONGEST_PHRASE else "")

    def like_file(self, path: Path) -> Sought:
        if not self._encoders.sees:
            raise InputError('Searching by a picture needs an image model, but [models] has image = "none".')
        return Sought(Query(self._encoders.photos([path])[0]))

    def like_photo(self, archive: Archive, photo: str) -> Sought:
        """By its pixels, or by its caption where there is no image model."""
        found, pixels, _ = vectors_of(archive, stored_encoders(self.config, archive), [photo])
        if not found:
            raise InputError(f'The archive has no photo "{photo[:LONGEST_ECHO]}" to search by.')
        if self._encoders.sees:
            return Sought(Query(pixels[0]), example=photo)
        return Sought(describe(revisions.of(archive, found)[0].caption, self._encoders), example=photo)

    def rank(
        self, archive: Archive, sought: Sought, limit: int, narrowed: Filters | None = None
    ) -> list[Hit]:
        if (version := present_version(self.config, archive)) != self._version:
            self._index = updated_index(self.config, archive, version, self._progress)
            self._version = version
        if (index := self._index) is None:
            return []
        allowed = filters.allowed(archive, narrowed or Filters())
        hits = {hit.id: hit for hit in index.rank(sought.query, limit + SPARE, allowed)}
        if 0 < len(quoting := revisions.with_phrase(archive, sought.phrase, COMMON)) < COMMON:
            bonus = PHRASE_BONUS * (1 - log(len(quoting), COMMON))
            among = quoting if allowed is None else set(quoting).intersection(allowed)
            for hit in index.rank(sought.query, limit + SPARE, among):
                hits[hit.id] = Hit(hit.id, hit.score + bonus, match=True)
        hits.pop(sought.example, None)
        present = [
            hits[found.photo]
            for found in revisions.of(archive, hits)
            if archive.thumbnail(found.file, "small").exists()
        ]
        return sorted(present, key=lambda hit: -hit.score)[:limit]
