"""Downloads politely: obeys robots.txt, each host's pace and Retry-After, at every step of a redirect."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from crawler.errors import (
    ExcludedError,
    FetchError,
    NotModifiedError,
    PostponedError,
    TransientError,
    UnreadableError,
)
from crawler.permissions import ROBOT_NAME, read_permissions
from crawler.records import HostClosed
from crawler.urls import host_of, web_url
from crawler.web.hosts import MAX_CLOSURE, MAX_WAIT, HostThrottle
from crawler.web.requests import PAGE, ROBOTS, FetchOptions
from crawler.web.responses import (
    BUSY,
    PERMANENT_REDIRECTS,
    SUCCESS,
    error_for_status,
    raise_if_blocked,
    redirect_target,
    retry_after,
    robots_headers,
)
from crawler.web.robots import read_robots
from crawler.web.server_time import read_server_time

logger = logging.getLogger(__name__)

MAX_REDIRECTS = 8
MAX_RETRIES = 2
MOVED = "moved"

# A `Download` sends one request, and may raise `FetchError`.
Download = Callable[[Request], Awaitable[Response]]


class Fetcher:
    def __init__(
        self, download: Download, delay: float, on_host_closed: Callable[[HostClosed], Awaitable[None]]
    ) -> None:
        self._download, self._on_host_closed = download, on_host_closed
        self._hosts: dict[str, HostThrottle] = defaultdict(lambda: HostThrottle(delay))
        self._robots: dict[str, asyncio.Task[Protego | FetchError]] = {}

    def pause_host(self, closed: HostClosed) -> None:
        self._hosts[closed.host].pause((closed.until - datetime.now(UTC)).total_seconds())

    async def allows_one_request(self, url: str) -> bool:
        """Returns whether the host's Crawl-delay leaves this crawl a single request."""
        await self._get_robots(url)
        return self._hosts[host_of(url)].turns_left == 1

    async def get(self, url: str, options: FetchOptions, download: Download | None = None) -> Response:
        """Returns a successful response, or raises `FetchError`, which for a 304 is `NotModifiedError`.

        A response that was reached by permanent redirects alone has the flag `MOVED`.
        """
        _require_web_url(url)  # The URL is used as given, since the operator's own may carry a password.
        # Some sites redirect until they get their cookie back. No cookie outlives this download.
        cookies = CookieJar()
        redirects: list[int] = []
        while len(redirects) <= MAX_REDIRECTS:
            options.check_url(url)
            if options.resource_type is not ROBOTS:
                await self._obey_robots(url)
            meta = {"download_maxsize": options.resource_type.max_bytes}
            request = Request(url, headers=options.headers_for(url), meta=meta)
            cookies.add_cookie_header(request)
            response = await self._download_with_retries(request, options, download or self._download)
            if options.resource_type is not ROBOTS:
                raise_if_blocked(response)
            if target := redirect_target(response):
                cookies.extract_cookies(response, request)
                redirects.append(response.status)
                url = _require_web_url(target, url)
            elif response.status in SUCCESS:
                if redirects and all(status in PERMANENT_REDIRECTS for status in redirects):
                    response.flags.append(MOVED)
                return response
            elif response.status == 304 and options.is_conditional:
                unchanged = NotModifiedError("not modified")
                unchanged.server_time = read_server_time(response)
                if options.resource_type is PAGE:  # A new header does not change the page's ETag.
                    read_permissions(robots_headers(response), unchanged.server_time).raise_if_noindex()
                raise unchanged
            else:
                raise error_for_status(response.status)
        raise UnreadableError("too many redirects")

    async def _get_robots(self, url: str) -> Protego | FetchError:
        robots_url = f"{urlsplit(url).scheme}://{host_of(url)}/robots.txt"
        if robots_url not in self._robots:
            self._robots[robots_url] = asyncio.create_task(self._fetch_robots(robots_url))
        return await self._robots[robots_url]

    async def _obey_robots(self, url: str) -> None:
        rules = await self._get_robots(url)
        if isinstance(rules, FetchError):
            raise type(rules)(*rules.args)  # Without a copy, one traceback would grow with every request.
        if not rules.can_fetch(url, ROBOT_NAME):
            logger.info("Skipped %s: forbidden by robots.txt", web_url(url))
            raise UnreadableError("forbidden by robots.txt")

    async def _fetch_robots(self, robots_url: str) -> Protego | FetchError:
        """By RFC 9309, a missing file allows everything, and one that cannot be reached allows nothing."""
        try:
            content = (await self.get(robots_url, FetchOptions(ROBOTS))).body
        except PostponedError as error:
            return error
        except TransientError as error:
            return type(error)(f"robots.txt unreachable: {error}")
        except FetchError:
            content = b""
        rules = read_robots(content)
        self._hosts[host_of(robots_url)].obey_crawl_delay(rules.crawl_delay(ROBOT_NAME) or 0)
        return rules

    async def _download_with_retries(
        self, request: Request, options: FetchOptions, download: Download
    ) -> Response:
        host = self._hosts[host_of(request.url)]
        for _ in range(1 + MAX_RETRIES):
            async with host.turn():
                options.check_url(request.url)  # The host may have blocked us during the wait.
                if host.long_delay:
                    await self._close_host(request.url, host.long_delay)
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
            await self._close_host(request.url, max(wait, host.long_delay))
        if response.status in BUSY:
            host.record_failure()
        else:
            host.record_success()
        return response

    async def _close_host(self, url: str, seconds: float) -> None:
        """Reports a wait that later crawls must keep too."""
        until = datetime.now(UTC) + timedelta(seconds=min(seconds, MAX_CLOSURE))
        await self._on_host_closed(HostClosed(host_of(url), until))


def _require_web_url(link: str, base: str = "") -> str:
    if url := web_url(link, base):
        return url
    raise ExcludedError("not an http(s) address")
