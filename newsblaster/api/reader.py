"""Reads and searches an archive."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, cast, get_args

from newsblaster.api import records
from newsblaster.api.records import FilterOptions, PhotoResultRow, TextResultRow
from newsblaster.errors import InputError, list_allowed
from newsblaster.search.filters import parse_filters
from newsblaster.search.results import Results, describe_photo, find_matching_photos, search_words
from newsblaster.store import exports, text_index
from newsblaster.store.filters import SearchFilters
from newsblaster.store.sites import open_site
from newsblaster.store.text_search import Kind, Order
from pipeline.progress import Progress, silent

if TYPE_CHECKING:
    from newsblaster.search.searcher import PhotoSearcher
    from pipeline.retrieval import Hit


class ArchiveReader:
    """A site's archive. No method changes its records. Close it, or use it in a `with` statement."""

    def __init__(self, folder: str | PathLike[str], progress: Progress = silent) -> None:
        path = Path(folder).expanduser()
        self._progress, self._resources = progress, ExitStack()
        site = open_site(path / "config.toml" if path.is_dir() else path)
        self._config, self._archive = self._resources.enter_context(site)
        text_index.allow_updates(self._archive)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._resources.__exit__(*error)

    def close(self) -> None:
        self._resources.close()

    def articles(self, **filters: Unpack[FilterOptions]) -> Iterator[records.ArticleRow]:
        return self._export("articles", filters)

    def photos(self, **filters: Unpack[FilterOptions]) -> Iterator[records.PhotoRow]:
        return self._export("photos", filters)

    def stories(self, **filters: Unpack[FilterOptions]) -> Iterator[records.StoryRow]:
        return self._export("stories", filters)

    def labels(self, **filters: Unpack[FilterOptions]) -> Iterator[records.LabelRow]:
        return self._export("labels", filters)

    def search_stories(
        self,
        words: str,
        *,
        sort: Order = "relevance",
        limit: int | None = 10,
        **filters: Unpack[FilterOptions],
    ) -> Results[TextResultRow]:
        """Returns the stories that have an article with all the words."""
        return self._search("stories", words, sort, limit, filters)

    def search_articles(
        self,
        words: str,
        *,
        sort: Order = "relevance",
        limit: int | None = 10,
        **filters: Unpack[FilterOptions],
    ) -> Results[TextResultRow]:
        return self._search("articles", words, sort, limit, filters)

    def search_photos(
        self,
        words: str,
        *,
        sort: Order = "relevance",
        limit: int | None = 10,
        **filters: Unpack[FilterOptions],
    ) -> Results[PhotoResultRow]:
        """Returns the photos that have all the words in a caption and its credit."""
        return self._search("photos", words, sort, limit, filters)

    def photos_resembling(
        self, description: str, *, limit: int = 10, **filters: Unpack[FilterOptions]
    ) -> list[PhotoResultRow]:
        """Returns the photos closest to a description, except those that `search_photos` finds."""
        parsed, request = self._parse(filters), self._searcher.request_for_text(description)
        matching = find_matching_photos(self._archive, description, parsed)
        hits = self._searcher.rank(self._archive, request, _check_limit(limit), parsed, matching)
        return [self._describe(hit._replace(match=False), parsed) for hit in hits]

    def photos_like(
        self, example: str | PathLike[str], *, limit: int = 10, **filters: Unpack[FilterOptions]
    ) -> list[PhotoResultRow]:
        """Returns the photos closest to an example, which is a photo's id or an image file."""
        parsed, path, photo = self._parse(filters), Path(example), str(example).strip().lower()
        if photo.isalnum() and not path.exists():
            request = self._searcher.like_photo(self._archive, photo)
        elif path.is_file():
            request = self._searcher.like_file(path)
        else:
            raise InputError(f"There is no file {example}.")
        hits = self._searcher.rank(self._archive, request, _check_limit(limit), parsed)
        return [self._describe(hit, parsed) for hit in hits]

    @cached_property
    def _searcher(self) -> "PhotoSearcher":
        from newsblaster.search.searcher import PhotoSearcher  # loads NumPy

        return PhotoSearcher(self._config, self._progress)

    def _export(self, part: str, filters: FilterOptions) -> Iterator[Any]:
        return exports.EXPORTERS[part](self._archive, self._parse(filters))

    def _search(
        self, kind: Kind, words: str, sort: Order, limit: int | None, filters: FilterOptions
    ) -> Results[Any]:
        if sort not in get_args(Order):
            raise InputError(f'There is no order "{sort}". {list_allowed(sort, get_args(Order))}')
        parsed, limit = self._parse(filters), limit and _check_limit(limit)
        return search_words(self._archive, kind, words, parsed, sort, limit=limit, progress=self._progress)

    def _describe(self, hit: "Hit", filters: SearchFilters) -> PhotoResultRow:
        row = {"id": hit.id, "score": round(hit.score, 3), "match": hit.match}
        row |= describe_photo(self._archive, hit.id, filters)
        return cast(PhotoResultRow, row | {"field": None, "excerpt": "", "highlights": []})

    def _parse(self, options: FilterOptions) -> SearchFilters:
        for name in options.keys() - (allowed := FilterOptions.__annotations__.keys()):
            raise InputError(f'There is no filter "{name}". {list_allowed(name, allowed)}')
        labels = [given] if isinstance(given := options.get("labels") or (), str) else list(given)
        if section := options.get("section"):
            labels.append(f"section={section}")
        outlet, language = options.get("outlet") or "", options.get("language") or ""
        first_day, last_day = (_day(options.get(name)) for name in ("first_day", "last_day"))
        return parse_filters(self._config, self._archive, labels, outlet, first_day, last_day, language)


def _day(given: Any) -> str:
    return given if isinstance(given, str) else f"{given:%Y-%m-%d}" if given else ""


def _check_limit(limit: int) -> int:
    if limit < 0:
        raise InputError(f"The limit is {limit}, but cannot be negative.")
    return limit
