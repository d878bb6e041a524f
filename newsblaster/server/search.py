"""Answers the search box with the pages of the photos that fit a description or an example."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, jsonify, request

from newsblaster.config import Config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.search.filters import parse_filters
from newsblaster.server.backend import Backend
from newsblaster.server.guards import FIND_PATH, LARGEST_EXAMPLE
from newsblaster.server.rate_limit import TokenBucket
from newsblaster.site import paths
from newsblaster.store.archive import Archive
from newsblaster.store.filters import PhotoFilters
from pipeline.errors import PipelineError, UnusableInputError

if TYPE_CHECKING:
    from newsblaster.search.searcher import PhotoSearcher, SearchRequest

BURST, PER_SECOND = 60, 3  # searches, from all readers together
AT_ONCE = 3  # one at work and the others waiting, so that threads are left for the pages
LONGEST_QUERY = 300
LARGEST_SIDE = 2000
FITTING, CLOSEST = 96, 12
BUSY = "The server is busy with other searches. Please try again in a moment."


class Searches:
    """Gives one request at a time the finder, whose models are loaded for the first."""

    def __init__(self) -> None:
        self._allowance = TokenBucket(BURST, PER_SECOND)
        self._places, self._turn = threading.Semaphore(AT_ONCE), threading.Lock()
        self._finder: PhotoSearcher | None = None

    @contextmanager
    def turn(self, config: Config) -> Iterator["PhotoSearcher"]:
        if not (self._allowance.spend() and self._places.acquire(blocking=False)):
            abort(429, BUSY, retry_after=5)
        try:
            with self._turn:
                from newsblaster.search.searcher import PhotoSearcher

                if self._finder is None or self._finder.config.models != config.models:
                    self._finder = PhotoSearcher(config)
                yield self._finder
        finally:
            self._places.release()


def blueprint(backend: Backend) -> Blueprint:
    routes, searches = Blueprint("finding", __name__), Searches()

    @routes.route(FIND_PATH, methods=["GET", "POST"])
    def find() -> Response:
        config = backend.config
        if len(request.args.get("q", "")) > LONGEST_QUERY:
            abort(413, f"A description may have up to {LONGEST_QUERY} characters.")
        try:
            with searches.turn(config) as finder, backend.archive() as archive:
                filters = _filters(config, archive)
                hits = finder.rank(archive, _query(finder, archive), FITTING, filters)
        except (InputError, UnusableInputError) as error:
            abort(422, str(error))
        except PipelineError as error:
            raise NewsblasterError(str(error)) from error
        pages = {page: hit.match for hit in hits if (config.output / (page := paths.photo(hit.id))).exists()}
        return jsonify(fitting=[page for page in pages if pages[page]], closest=list(pages)[:CLOSEST])

    return routes


def _filters(config: Config, archive: Archive) -> PhotoFilters:
    labels = [f"{task}={label}" for task in config.tasks if (label := request.args.get(task))]
    others = (request.args.get(name, "") for name in (paths.BY_OUTLET, "from-date", "to-date"))
    return parse_filters(config, archive, labels, *others)


def _query(finder: "PhotoSearcher", archive: Archive) -> "SearchRequest":
    if request.method == "POST":
        request.max_content_length = LARGEST_EXAMPLE
        with NamedTemporaryFile() as file:
            Path(file.name).write_bytes(_checked_example(request.get_data()))
            return finder.like_file(Path(file.name))
    if like := request.args.get("like"):
        return finder.like_photo(archive, like)
    return finder.describing(request.args.get("q", ""))


def _checked_example(content: bytes) -> bytes:
    """Only a small JPEG, as the search box sends, is ever decoded."""
    from PIL import Image

    try:
        with Image.open(BytesIO(content), formats=["JPEG"]) as picture:
            if max(picture.size) > LARGEST_SIDE:
                abort(413, f"An example may be up to {LARGEST_SIDE} pixels a side.")
            picture.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        abort(422, "The example is not a JPEG picture that can be read.")
    return content
