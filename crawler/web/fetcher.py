"""Downloads politely: obeys robots.txt, each host's pace and Retry-After, at every step of a redirect."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from crawler.errors import ExcludedError, FetchError, PostponedError, TransientError, UnreadableError
from crawler.permissions import ROBOT_NAME
from crawler.records import HostClosed
from crawler.urls import host_of, web_url
from crawler.web.hosts import MAX_CLOSURE, MAX_WAIT, HostThrottle
from crawler.web.responses import BUSY, SUCCESS, error_for_status, redirect_target, retry_after
from crawler.web.robots import read_robots

logger = logging.getLogger(__name__)

MAX_REDIRECTS = 8
MAX_RETRIES = 2

# A `Download` sends one request, and may raise `FetchError`.
Download = Callable[[Request], Awaitable[Response]]
UrlCheck = Callable[[str], None] | None


@dataclass(frozen=True, slots=True)
class ResourceType:
    accept: str
    max_bytes: int  # after decompression


PAGE = ResourceType("text/html,application/xhtml+xml,*/*;q=0.5", 10 * 2**20)
LISTING = ResourceType("application/rss+xml,application/atom+xml,application/feed+json,*/*;q=0.9", 50 * 2**20)
PHOTO = ResourceType("image/jpeg,image/png,image/webp;q=0.9,*/*;q=0.5", 20 * 2**20)
_ROBOTS = ResourceType("text/plain,*/*;q=0.5", 10 * 2**20)


class Fetcher:
    def __init__(
        self, download: Download, delay: float, on_host_closed: Callable[[HostClosed], Awaitable[None]]
    ) -> None:
        self._download, self._on_host_closed = download, on_host_closed
        self._hosts: dict[str, HostThrottle] = defaultdict(lambda: HostThrottle(delay))
        self._robots: dict[str, asyncio.Task[Protego | FetchError]] = {}

    def pause_host(self, closed: HostClosed) -> None:
        self._hosts[closed.host].pause((closed.until - datetime.now(UTC)).total_seconds())

    async def get(
        self,
        url: str,
        resource_type: ResourceType,
        conditions: Mapping[str, str] | None = None,
        check_url: UrlCheck = None,
        download: Download | None = None,
    ) -> Response:
        """Returns a successful response, or a 304 if `conditions` are given. Otherwise raises `FetchError`.

        `check_url` is called before each request, redirects included, and may raise `FetchError` too.
        """
        _require_web_url(url)  # The URL is used as given, since the operator's own may carry a password.
        headers = {"Accept": resource_type.accept, **(conditions or {})}
        # Some sites redirect until they get their cookie back. No cookie outlives this download.
        cookies = CookieJar()
        for _ in range(1 + MAX_REDIRECTS):
            if check_url:
                check_url(url)
            if resource_type is not _ROBOTS:
                await self._obey_robots(url)
            request = Request(url, headers=headers, meta={"download_maxsize": resource_type.max_bytes})
            cookies.add_cookie_header(request)
            response = await self._download_with_retries(request, download or self._download)
            if target := redirect_target(response):
                cookies.extract_cookies(response, request)
                url = _require_web_url(target, url)
            elif response.status in SUCCESS or (response.status == 304 and conditions):
                return response
            else:
                raise error_for_status(response.status)
        raise UnreadableError("too many redirects")

    async def _obey_robots(self, url: str) -> None:
        robots_url = f"{urlsplit(url).scheme}://{host_of(url)}/robots.txt"
        if robots_url not in self._robots:
            self._robots[robots_url] = asyncio.create_task(self._fetch_robots(robots_url))
        rules = await self._robots[robots_url]
        if isinstance(rules, FetchError):
            raise type(rules)(*rules.args)  # Without a copy, one traceback would grow with every request.
        if not rules.can_fetch(url, ROBOT_NAME):
            logger.info("Skipped %s: forbidden by robots.txt", web_url(url))
            raise UnreadableError("forbidden by robots.txt")

    async def _fetch_robots(self, robots_url: str) -> Protego | FetchError:
        """By RFC 9309, a missing file allows everything, and one that cannot be reached allows nothing."""
        try:
            content = (await self.get(robots_url, _ROBOTS)).body
        except PostponedError as error:
            return error
        except TransientError as error:
            return type(error)(f"robots.txt unreachable: {error}")
        except FetchError:
            content = b""
        rules = read_robots(content)
        self._hosts[host_of(robots_url)].obey_crawl_delay(rules.crawl_delay(ROBOT_NAME) or 0)
        return rules

    async def _download_with_retries(self, request: Request, download: Download) -> Response:
        host = self._hosts[host_of(request.url)]
        for _ in range(1 + MAX_RETRIES):
            async with host.turn():
                try:
                    response = await download(request)
                except FetchError as error:
                    logger.info("GET %s: %s", web_url(request.url), error)
                    if isinstance(error, TransientError):
                        host.record_failure()
                    raise
                logger.info("GET %s: HTTP %d", web_url(request.url), response.status)
                if (wait := retry_after(response)) is not None:
                    host.pause(wait)
            if wait is None or wait > MAX_WAIT:
                break
        if wait is not None and wait > MAX_WAIT:
            until = datetime.now(UTC) + timedelta(seconds=min(wait, MAX_CLOSURE))
            await self._on_host_closed(HostClosed(host_of(request.url), until))
        if response.status in BUSY:
            host.record_failure()
        else:
            host.record_success()
        return response


def _require_web_url(link: str, base: str = "") -> str:
    if url := web_url(link, base):
        return url
    raise ExcludedError("not an http(s) address")
