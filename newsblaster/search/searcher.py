"""Ranks the archive's photos for a description or an example."""

from math import log
from pathlib import Path
from typing import NamedTuple

from newsblaster.config import Config
from newsblaster.encoders import query_encoders, stored_encoders
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError
from newsblaster.search.indexing import IndexVersion, get_current_version, load_photo_vectors, update_index
from newsblaster.store import filters, photo_revisions
from newsblaster.store.archive import Archive
from newsblaster.store.filters import PhotoFilters
from pipeline.progress import Progress, silent
from pipeline.retrieval import Hit, PhotoIndex, Query, encode_query

SPARE = 20  # hits, for those that turn out to have gone

# The encoders know few names, so a caption with the very words adds to a score: the more, the rarer they are.
PHRASE_BONUS = 0.15
COMMON = 1000  # photos, from which it adds nothing
LONGEST_PHRASE = 300


class SearchRequest(NamedTuple):
    query: Query
    phrase: str = ""
    example: str = ""  # a photo, which is not to find itself


class PhotoSearcher:
    """Keeps the models and the index from one search to the next."""

    def __init__(self, config: Config, progress: Progress = silent) -> None:
        self.config, self._progress = config, progress
        self._encoders = query_encoders(config, progress)
        self._version: IndexVersion | None = None
        self._index: PhotoIndex | None = None

    def describing(self, text: str) -> SearchRequest:
        return SearchRequest(
            encode_query(text, self._encoders), phrase=text if len(text) <= LONGEST_PHRASE else ""
        )

    def like_file(self, path: Path) -> SearchRequest:
        if not self._encoders.has_image_model:
            raise InputError('Searching by a picture needs an image model, but [models] has image = "none".')
        return SearchRequest(Query(self._encoders.photos([path])[0]))

    def like_photo(self, archive: Archive, photo: str) -> SearchRequest:
        """By its pixels, or by its caption where there is no image model."""
        found, pixels, _ = load_photo_vectors(archive, stored_encoders(self.config, archive), [photo])
        if not found:
            raise InputError(f'The archive has no photo "{photo[:MAX_QUOTED_LENGTH]}" to search by.')
        if self._encoders.has_image_model:
            return SearchRequest(Query(pixels[0]), example=photo)
        return SearchRequest(
            encode_query(photo_revisions.get_current(archive, found)[0].caption, self._encoders),
            example=photo,
        )

    def rank(
        self, archive: Archive, sought: SearchRequest, limit: int, narrowed: PhotoFilters | None = None
    ) -> list[Hit]:
        if (version := get_current_version(self.config, archive)) != self._version:
            self._index = update_index(self.config, archive, version, self._progress)
            self._version = version
        if (index := self._index) is None:
            return []
        allowed = filters.get_matching_photos(archive, narrowed or PhotoFilters())
        hits = {hit.id: hit for hit in index.rank(sought.query, limit + SPARE, allowed)}
        if 0 < len(quoting := photo_revisions.search_captions(archive, sought.phrase, COMMON)) < COMMON:
            bonus = PHRASE_BONUS * (1 - log(len(quoting), COMMON))
            among = quoting if allowed is None else set(quoting).intersection(allowed)
            for hit in index.rank(sought.query, limit + SPARE, among):
                hits[hit.id] = Hit(hit.id, hit.score + bonus, match=True)
        hits.pop(sought.example, None)
        present = [
            hits[found.photo]
            for found in photo_revisions.get_current(archive, hits)
            if archive.thumbnail(found.file, "small").exists()
        ]
        return sorted(present, key=lambda hit: -hit.score)[:limit]
