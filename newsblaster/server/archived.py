"""Answers the addresses that have left a site with `site.days`, by rendering them from the archive."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from flask import Response, abort, send_file

from newsblaster.server.backend import Backend
from newsblaster.server.rate_limit import TokenBucket
from newsblaster.site import paths
from newsblaster.site.archived import ArchiveContext, find_target, render_target
from newsblaster.site.redirects import GRID_PAGE, NAME_PAGE, find_redirect
from newsblaster.store import changes
from newsblaster.store.archive import snapshot
from newsblaster.store.manifest.database import BuildTarget, open_manifest

# Both limits are for all readers together. A search fetches the page of each result.
PAGE_BURST, PAGES_PER_SECOND = 300, 10
PICTURE_BURST, PICTURES_PER_SECOND = 1500, 50
EDITION_BURST, EDITIONS_PER_SECOND = 10, 1 / 20  # an edition is rendered whole, which takes seconds
MAX_WAITING_FOR_EDITIONS = 3  # so that threads are left for the other pages
MAX_CACHED_EDITIONS = 3
BUSY = "The server is busy with other pages from the archive. Please try again in a moment."

Files = dict[str, bytes | Path]


class ArchivedPages:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._pages = TokenBucket(PAGE_BURST, PAGES_PER_SECOND)
        self._pictures = TokenBucket(PICTURE_BURST, PICTURES_PER_SECOND)
        self._renderings = TokenBucket(EDITION_BURST, EDITIONS_PER_SECOND)
        self._slots, self._lock = threading.Semaphore(MAX_WAITING_FOR_EDITIONS), threading.Lock()
        self._editions: dict[tuple[object, ...], Files] = {}

    def send(self, path: str) -> Response:
        if not self._backend.config.site.days:
            abort(404)
        if not (target := find_target(path)):
            return self._redirect(path)
        _require((self._pictures if target.kind == "picture" else self._pages).try_acquire())
        with self._open_context() as context:
            is_edition = target.kind == "edition"
            files = self._get_edition(context, target) if is_edition else render_target(context, target)
        if (content := files.get(path)) is None:
            abort(404)
        file = content.absolute() if isinstance(content, Path) else BytesIO(content)
        return send_file(file, download_name=path.rpartition("/")[2])

    def _redirect(self, path: str) -> Response:
        """The redirect is temporary, as the page may come back, and relative, for the sake of a proxy."""
        if not (NAME_PAGE.fullmatch(path) or GRID_PAGE.fullmatch(path)):
            abort(404)
        _require(self._pages.try_acquire())
        with self._open_context() as context:
            address = find_redirect(context, path) or abort(404)
        return Response(status=302, headers={"Location": paths.root_from(path) + address})

    @contextmanager
    def _open_context(self) -> Iterator[ArchiveContext]:
        with self._backend.archive() as archive, open_manifest(archive.folder) as manifest, snapshot(archive):
            context = ArchiveContext(self._backend.config, archive, manifest)
            context.templates = self._backend.templates  # which are compiled already
            yield context

    def _get_edition(self, context: ArchiveContext, target: BuildTarget) -> Files:
        """Keeps an edition until anything changes, so that nothing is shown after it has been removed."""
        if target.key not in context.editions:
            return {}
        key = target, changes.count_all(context.archive), context.manifest.generation()
        if files := self._editions.get(key):
            return files
        _require(self._slots.acquire(blocking=False))
        try:
            with self._lock:
                if key not in self._editions:
                    _require(self._renderings.try_acquire())
                    kept = list(self._editions.items())[1 - MAX_CACHED_EDITIONS :]
                    self._editions = dict(kept) | {key: render_target(context, target)}
                return self._editions[key]
        finally:
            self._slots.release()


def _require(is_allowed: bool) -> None:
    if not is_allowed:
        abort(429, BUSY, retry_after=20)
