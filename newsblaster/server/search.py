"""Answers the search box: what matches its words, and the photos that resemble a description or an image."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING, cast, get_args

from flask import Blueprint, Response, abort, jsonify, request

from newsblaster.config import Config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.search.excerpts import ExcerptBudget
from newsblaster.search.filters import parse_filters
from newsblaster.search.results import find_matching_photos, search_words
from newsblaster.search.terms import MAX_QUERY_LENGTH
from newsblaster.server.backend import Backend
from newsblaster.server.guards import FIND_PATH
from newsblaster.server.rate_limit import TokenBucket
from newsblaster.server.search_results import to_public
from newsblaster.site import paths
from newsblaster.store import photo_appearances, sources
from newsblaster.store.archive import Archive
from newsblaster.store.filters import SearchFilters
from newsblaster.store.text_search import Kind, Order
from pipeline.errors import PipelineError, UnusableInputError

if TYPE_CHECKING:
    from newsblaster.search.searcher import PhotoSearcher, SearchRequest

BURST, PER_SECOND = 60, 3  # searches that use a model, from all readers together
WORD_BURST, WORDS_PER_SECOND = 120, 6  # pages of word results, likewise
PAGE_SIZE = 12
MAX_CONCURRENT_SEARCHES = 3  # one running and the others waiting, so that threads are left for the pages
MAX_QUERY_IMAGE_SIDE = 2000
MAX_MATCHES, MAX_CLOSEST = 96, 12
BUSY = "The server is busy with other searches. Please try again in a moment."


class SharedSearcher:
    """Lends the searcher to one request at a time. The first request loads its models."""

    def __init__(self) -> None:
        self._bucket = TokenBucket(BURST, PER_SECOND)
        self._slots, self._lock = threading.Semaphore(MAX_CONCURRENT_SEARCHES), threading.Lock()
        self._searcher: PhotoSearcher | None = None

    @contextmanager
    def acquire(self, config: Config) -> Iterator["PhotoSearcher"]:
        if not (self._bucket.try_acquire() and self._slots.acquire(blocking=False)):
            abort(429, BUSY, retry_after=5)
        try:
            with self._lock:
                from newsblaster.search.searcher import PhotoSearcher

                if self._searcher is None or self._searcher.config.models != config.models:
                    self._searcher = PhotoSearcher(config)
                yield self._searcher
        finally:
            self._slots.release()


def blueprint(backend: Backend) -> Blueprint:
    routes, shared = Blueprint("search", __name__), SharedSearcher()
    word_bucket, budget = TokenBucket(WORD_BURST, WORDS_PER_SECOND), ExcerptBudget()

    @routes.route(FIND_PATH, methods=["GET", "POST"])
    def find() -> Response:
        if len(words := request.args.get("q", "")) > MAX_QUERY_LENGTH:
            abort(413, f"A search may have up to {MAX_QUERY_LENGTH} characters.")
        try:
            if (kind := request.args.get("look-in")) in ("stories", "photos"):
                return find_words(backend.config, cast(Kind, kind), words)
            return find_resembling(backend.config, words)
        except (InputError, UnusableInputError) as error:
            abort(422, str(error))
        except PipelineError as error:
            raise NewsblasterError(str(error)) from error

    def find_words(config: Config, kind: Kind, words: str) -> Response:
        if not word_bucket.try_acquire():
            abort(429, BUSY, retry_after=5)
        if (order := cast(Order, request.args.get("sort-by", "relevance"))) not in get_args(Order):
            abort(422, f"The orders are {', '.join(get_args(Order))}.")
        start = min(max(request.args.get("start-at", 0, int), 0), sys.maxsize)
        with backend.archive() as archive:
            filters = _filters(config, archive)
            found = search_words(archive, kind, words, filters, order, start, PAGE_SIZE, budget)
            rows = [to_public(archive, kind, row) for row in found]
        return jsonify(total=found.total, results=[r for r in rows if backend.has_page(r["page"])])

    def find_resembling(config: Config, words: str) -> Response:
        with shared.acquire(config) as searcher, backend.archive() as archive:
            filters = _filters(config, archive)
            matching = (
                find_matching_photos(archive, words, filters) if "without-matches" in request.args else ()
            )
            hits = searcher.rank(archive, _query(searcher, archive), MAX_MATCHES, filters, matching)
            # A poll encodes photos that no edition has yet.
            hits = [hit for hit in hits if photo_appearances.get_by_photo(archive, hit.id)]
        pages = {page: hit.match for hit in hits if backend.has_page(page := paths.photo(hit.id))}
        return jsonify(fitting=[page for page in pages if pages[page]], closest=list(pages)[:MAX_CLOSEST])

    return routes


def _filters(config: Config, archive: Archive) -> SearchFilters:
    labels = [f"{task}={label}" for task in config.tasks if (label := request.args.get(task))]
    others = (request.args.get(name, "") for name in (paths.BY_OUTLET, "from-date", "to-date", "in-language"))
    filters = parse_filters(config, archive, labels, *others)
    if not (slugs := set(request.args.get("without-outlets", "").split())):
        return filters
    hidden = (name for name in sources.get_outlet_names(archive) if paths.slug(name) in slugs)
    return replace(filters, hidden_outlets=tuple(hidden))


def _query(searcher: "PhotoSearcher", archive: Archive) -> "SearchRequest":
    if request.method == "POST":
        with NamedTemporaryFile() as file:
            Path(file.name).write_bytes(_validate_query_image(request.get_data()))
            return searcher.like_file(Path(file.name))
    if like := request.args.get("like"):
        return searcher.like_photo(archive, like)
    return searcher.request_for_text(request.args.get("q", ""))


def _validate_query_image(content: bytes) -> bytes:
    """Refuses anything but a small JPEG, which is what the search box sends."""
    from PIL import Image

    try:
        with Image.open(BytesIO(content), formats=["JPEG"]) as image:
            if max(image.size) > MAX_QUERY_IMAGE_SIDE:
                abort(413, f"An image to search by may be up to {MAX_QUERY_IMAGE_SIDE} pixels a side.")
            image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        abort(422, "The image to search by is not a JPEG that can be read.")
    return content
