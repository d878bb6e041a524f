"""Ranks the archive's photos for a description or an example."""

from collections.abc import Collection, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

from newsblaster.config import Config
from newsblaster.encoders import query_encoders, stored_encoders
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError
from newsblaster.search.indexing import (
    FOLDER,
    IndexVersion,
    build_index,
    get_current_version,
    load_photo_vectors,
    update_index,
)
from newsblaster.search.terms import phrase_terms
from newsblaster.store import filters, photo_revisions, text_index
from newsblaster.store.archive import Archive
from newsblaster.store.filters import NO_FILTERS, SearchFilters
from newsblaster.store.text_search import WordSearch
from pipeline.progress import Progress, silent
from pipeline.retrieval import Hit, PhotoIndex, Query, encode_queries, encode_query

EXTRA_HITS = 20  # to make up for hits whose photos have been deleted

# The encoders know few names, so a caption with the exact phrase gets a bonus, larger for a rare phrase.
PHRASE_BONUS = 0.15
MAX_PHRASE_MATCHES = 1000  # a phrase in this many captions gets no bonus
MAX_PHRASE_LENGTH = 300


class SearchRequest(NamedTuple):
    query: Query
    phrase: str = ""
    example: str = ""  # the id of the example photo, which is left out of the results


class PhotoSearcher:
    """Keeps the models and the index from one search to the next."""

    def __init__(self, config: Config, progress: Progress = silent) -> None:
        self.config, self._progress = config, progress
        self._encoders = query_encoders(config, progress)
        self._version: IndexVersion | None = None
        self._index: PhotoIndex | None = None

    def request_for_text(self, text: str) -> SearchRequest:
        return self.requests_for_texts([text])[0]

    def requests_for_texts(self, texts: Sequence[str]) -> list[SearchRequest]:
        return [
            SearchRequest(query, phrase=text if len(text) <= MAX_PHRASE_LENGTH else "")
            for text, query in zip(texts, encode_queries(texts, self._encoders), strict=True)
        ]

    def like_file(self, path: Path) -> SearchRequest:
        if not self._encoders.has_image_model:
            raise InputError('Searching by an image needs an image model, but [models] has image = "none".')
        return SearchRequest(Query(self._encoders.photos([path])[0]))

    def like_photo(self, archive: Archive, photo: str) -> SearchRequest:
        """Builds a request from a stored photo's pixels, or its caption if there is no image model."""
        found, pixels, _ = load_photo_vectors(archive, stored_encoders(self.config, archive), [photo])
        if not found:
            raise InputError(f'The archive has no photo "{photo[:MAX_QUOTED_LENGTH]}" to search by.')
        if self._encoders.has_image_model:
            return SearchRequest(Query(pixels[0]), example=photo)
        return SearchRequest(
            encode_query(photo_revisions.get_current(archive, found)[0].caption, self._encoders),
            example=photo,
        )

    def _load_index(self, archive: Archive, version: IndexVersion) -> PhotoIndex | None:
        if not archive.is_read_only:
            return update_index(self.config, archive, version, self._progress)
        encoders = stored_encoders(self.config, archive, self._progress)
        if (stored := PhotoIndex.load(encoders, archive.folder / FOLDER / str(version))) is not None:
            return stored
        photos = photo_revisions.get_between(archive, 0, version.last_revision)
        return build_index(archive, encoders, list(photos))

    def rank(
        self,
        archive: Archive,
        request: SearchRequest,
        limit: int,
        photo_filters: SearchFilters | None = None,
        excluded: Collection[str] = (),
    ) -> list[Hit]:
        if (version := get_current_version(self.config, archive)) != self._version:
            self._index = self._load_index(archive, version)
            self._version = version
        if (index := self._index) is None:
            return []
        allowed = filters.get_matching_photos(archive, photo_filters or NO_FILTERS)
        if excluded:
            allowed = [
                photo for photo in (index.ids if allowed is None else allowed) if photo not in excluded
            ]
        hits = {hit.id: hit for hit in index.rank(request.query, limit + EXTRA_HITS, allowed)}
        text_index.update_unless_busy(archive, self._progress)
        phrase_matches = WordSearch(archive, "photos", phrase_terms(request.phrase), NO_FILTERS).get_ids()
        if 0 < len(phrase_matches) < MAX_PHRASE_MATCHES:
            bonus = PHRASE_BONUS * (1 - log(len(phrase_matches), MAX_PHRASE_MATCHES))
            among = phrase_matches if allowed is None else phrase_matches.intersection(allowed)
            for hit in index.rank(request.query, limit + EXTRA_HITS, among):
                hits[hit.id] = Hit(hit.id, hit.score + bonus, match=True)
        hits.pop(request.example, None)
        present = [
            hits[found.photo]
            for found in photo_revisions.get_current(archive, hits)
            if archive.thumbnail(found.file, "small").exists()
        ]
        return sorted(present, key=lambda hit: -hit.score)[:limit]
