"""Runs each crawl in a process of its own, because Scrapy's reactor can run only once in a process."""

import logging
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from crawler.errors import CrawlError
from crawler.extract.records import ExtractedArticle
from crawler.records import CrawlEvent, CrawlPolicy, Plan

__all__ = ["CrawlError", "crawl", "fetch_pages", "run_in_child"]

logger = logging.getLogger("crawler")

_CREDENTIALS = re.compile(r"(?<=://)[^/\n]*@")


def crawl(
    plan: Plan, time_limit: float | None = None, stop: threading.Event | None = None
) -> Generator[CrawlEvent, None, None]:
    """Yields events as they come. The crawl waits for a slow caller, and ends if the generator is closed."""
    return run_in_child("crawler.spiders.news.NewsSpider", plan.policy, plan, time_limit, stop)


def fetch_pages(
    urls: Sequence[str],
    policy: CrawlPolicy = CrawlPolicy(),  # noqa: B008 (it is frozen)
) -> Generator[tuple[str, ExtractedArticle], None, None]:
    """Yields each URL with its page, in order. A failure is a page with a `rejection`."""
    return run_in_child("crawler.spiders.pages.PagesSpider", policy, tuple(urls))


def run_in_child(
    spider: str,
    policy: CrawlPolicy,
    task: object,
    time_limit: float | None = None,
    stop: threading.Event | None = None,
) -> Generator[Any, None, None]:
    """Yields the events of the spider with this import path, and passes its log records to our logger.

    After `time_limit` seconds, or when another thread sets `stop`, the crawl ends with a `CrawlError`.
    However the crawl ends, `stop` is set.
    """
    stop = stop or threading.Event()
    with (
        TemporaryFile() as stderr,
        subprocess.Popen(
            [sys.executable, "-P", "-X", "faulthandler", "-m", "crawler.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is the parent's to handle
        ) as child,
    ):
        assert child.stdin is not None
        assert child.stdout is not None
        started = time.monotonic()
        killer = threading.Thread(target=_kill_group, args=(child.pid, stop, time_limit), daemon=True)
        killer.start()
        try:
            child.stdin.write(
                pickle.dumps((spider, policy, task, logger.getEffectiveLevel() or logging.DEBUG))
            )
            child.stdin.flush()
            while (message := pickle.load(child.stdout)) is not None:
                if not isinstance(message, logging.LogRecord):
                    yield message
                elif logger.isEnabledFor(message.levelno):
                    message.msg = message.message = _CREDENTIALS.sub("", message.msg)
                    logger.handle(message)
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            status = child.wait()
            if time_limit and time.monotonic() - started >= time_limit:
                raise CrawlError(f"The crawl was stopped after {time_limit:g} seconds.") from None
            stderr.seek(0)
            output = _CREDENTIALS.sub("", stderr.read().decode(errors="replace").strip())
            logger.info("The crawl's process ended with status %d.\n%s", status, output)
            raise CrawlError(f"The crawl stopped early: {_cause(status, output)}") from None
        finally:
            stop.set()
            killer.join()
            child.wait()
            with suppress(BrokenPipeError):
                child.stdin.close()


def _kill_group(pid: int, stop: threading.Event, time_limit: float | None) -> None:
    stop.wait(time_limit or None)
    with suppress(ProcessLookupError, PermissionError):  # either means that the group is gone
        os.killpg(pid, signal.SIGKILL)  # with its sandboxes; they hold no state


def _cause(status: int, output: str) -> str:
    if status < 0:
        return f"its process was killed by signal {-status}."
    return output.splitlines()[-1] if output else f"its process ended with status {status}."
