"""Crawls and stores in a thread with a connection of its own, so that analysis never holds the crawl up."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Self

from newsblaster.stages.context import RunContext
from newsblaster.stages.crawl import crawl_sources
from newsblaster.store.archive import open_archive


class BackgroundCrawl:
    """The end of its block waits for the crawl, unless an error ends the block, which stops the crawl."""

    def __init__(self, context: RunContext) -> None:
        self._context, self._storing = context, replace(context)
        self._stop, self._thread = threading.Event(), ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        self._running = self._thread.submit(self._crawl)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self.wait(None)
        finally:
            self._stop.set()
            self._thread.shutdown()

    def wait(self, seconds: float | None) -> bool:
        """Returns whether the crawl has ended, or raises what ended it."""
        has_ended = bool(wait([self._running], seconds).done)
        self._context.now = self._storing.now  # which the listings' times may have corrected
        if has_ended:
            self._running.result()
        return has_ended

    def _crawl(self) -> None:
        with open_archive(self._context.archive.folder) as self._storing.archive:
            crawl_sources(self._storing, self._stop)
