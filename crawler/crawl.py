"""Crawls, each in a process of its own, because Scrapy's reactor can run only once in a process."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Generator, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, Any

from crawler.errors import CrawlError
from crawler.extract.records import ExtractedArticle
from crawler.records import CrawlEvent, CrawlPolicy, Plan

__all__ = ["CrawlError", "crawl", "fetch_pages", "run_in_child"]


def crawl(plan: Plan) -> Generator[CrawlEvent, None, None]:
    """Yields events as they come. The crawl waits for a slow caller, and ends if the generator is closed."""
    return run_in_child("crawler.spiders.news.NewsSpider", plan.policy, plan)


def fetch_pages(
    urls: Sequence[str],
    policy: CrawlPolicy = CrawlPolicy(),  # noqa: B008 (it is frozen)
) -> Generator[tuple[str, ExtractedArticle], None, None]:
    """Yields each URL with its page, in order. A failure is a page with a `rejection`."""
    return run_in_child("crawler.spiders.pages.PagesSpider", policy, tuple(urls))


def run_in_child(spider: str, policy: CrawlPolicy, task: object) -> Generator[Any, None, None]:
    with (
        TemporaryFile() as complaints,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "crawler.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is the parent's to handle
        ) as child,
    ):
        assert child.stdin is not None
        assert child.stdout is not None
        try:
            child.stdin.write(pickle.dumps((spider, policy, task)))
            child.stdin.flush()
            while (report := pickle.load(child.stdout)) is not None:
                yield report
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            raise CrawlError(f"The crawl stopped early: {_cause(child.wait(), complaints)}") from None
        finally:
            with suppress(ProcessLookupError, PermissionError):  # as systems say that none is left
                os.killpg(child.pid, signal.SIGKILL)  # with its sandboxes; they hold no state
            child.wait()
            with suppress(BrokenPipeError):
                child.stdin.close()


def _cause(status: int, complaints: IO[bytes]) -> str:
    if status < 0:
        return f"its process was killed by signal {-status}."
    complaints.seek(0)
    lines = complaints.read().decode(errors="replace").strip().splitlines()
    return lines[-1] if lines else f"its process ended with status {status}."
