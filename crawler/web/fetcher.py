"""One polite download: robots.txt, the host's pace, Retry-After, and the same for each redirect."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from crawler.failures import CrawlFailure, Passing, Postponed, Refused, Unwanted
from crawler.permissions import ROBOT_NAME
from crawler.records import HostClosed
from crawler.urls import host_of, web_url
from crawler.web.hosts import MAX_CLOSURE, MAX_WAIT, Host
from crawler.web.responses import BUSY, SUCCESS, redirect_target, retry_after, status_failure
from crawler.web.robots import read_robots

MAX_REDIRECTS = 8
MAX_RETRIES = 2

Download = Callable[[Request], Awaitable[Response]]  # one request; raises `CrawlFailure`
Vet = Callable[[str], None] | None


@dataclass(frozen=True, slots=True)
class Kind:
    accept: str
    max_bytes: int  # after decompression


PAGE = Kind("text/html,application/xhtml+xml,*/*;q=0.5", 10 * 2**20)
LISTING = Kind("application/rss+xml,application/atom+xml,application/feed+json,*/*;q=0.9", 50 * 2**20)
PHOTO = Kind("image/jpeg,image/png,image/webp;q=0.9,*/*;q=0.5", 20 * 2**20)
_ROBOTS = Kind("text/plain,*/*;q=0.5", 10 * 2**20)


class Fetcher:
    def __init__(
        self, download: Download, delay: float, on_closure: Callable[[HostClosed], Awaitable[None]]
    ) -> None:
        self._download, self._on_closure = download, on_closure
        self._hosts: dict[str, Host] = defaultdict(lambda: Host(delay))
        self._robots: dict[str, asyncio.Task[Protego | CrawlFailure]] = {}

    def respect(self, closed: HostClosed) -> None:
        self._hosts[closed.host].pause((closed.until - datetime.now(UTC)).total_seconds())

    async def get(
        self,
        url: str,
        kind: Kind,
        conditions: Mapping[str, str] | None = None,
        vet: Vet = None,
        download: Download | None = None,
    ) -> Response:
        """A success, or a 304 to `conditions`; else raises `CrawlFailure`, as `vet` may for any address."""
        _checked(url)  # but used as given, since the operator's own may carry a password
        headers = {"Accept": kind.accept, **(conditions or {})}
        cookies = CookieJar()  # some sites redirect until they get theirs back; none outlives this download
        for _ in range(1 + MAX_REDIRECTS):
            if vet:
                vet(url)
            if kind is not _ROBOTS:
                await self._obey_robots(url)
            request = Request(url, headers=headers, meta={"download_maxsize": kind.max_bytes})
            cookies.add_cookie_header(request)
            response = await self._ask_patiently(request, download or self._download)
            if target := redirect_target(response):
                cookies.extract_cookies(response, request)
                url = _checked(target, url)
            elif response.status in SUCCESS or (response.status == 304 and conditions):
                return response
            else:
                raise status_failure(response.status)
        raise Refused("too many redirects")

    async def _obey_robots(self, url: str) -> None:
        address = f"{urlsplit(url).scheme}://{host_of(url)}/robots.txt"
        if address not in self._robots:
            self._robots[address] = asyncio.create_task(self._fetch_robots(address))
        rules = await self._robots[address]
        if isinstance(rules, CrawlFailure):
            raise type(rules)(*rules.args)  # a copy, or one traceback would grow with every request
        if not rules.can_fetch(url, ROBOT_NAME):
            raise Refused("forbidden by robots.txt")

    async def _fetch_robots(self, address: str) -> Protego | CrawlFailure:
        """By RFC 9309, a missing file allows everything, and one that cannot be reached allows nothing."""
        try:
            content = (await self.get(address, _ROBOTS)).body
        except Postponed as failure:
            return failure
        except Passing as failure:
            return type(failure)(f"robots.txt unreachable: {failure}")
        except CrawlFailure:
            content = b""
        rules = read_robots(content)
        self._hosts[host_of(address)].obey_crawl_delay(rules.crawl_delay(ROBOT_NAME) or 0)
        return rules

    async def _ask_patiently(self, request: Request, download: Download) -> Response:
        host = self._hosts[host_of(request.url)]
        for _ in range(1 + MAX_RETRIES):
            async with host.turn():
                try:
                    response = await download(request)
                except Passing:
                    host.note_failure()
                    raise
                if (wait := retry_after(response)) is not None:
                    host.pause(wait)
            if wait is None or wait > MAX_WAIT:
                break
        if wait is not None and wait > MAX_WAIT:
            until = datetime.now(UTC) + timedelta(seconds=min(wait, MAX_CLOSURE))
            await self._on_closure(HostClosed(host_of(request.url), until))
        if response.status in BUSY:
            host.note_failure()
        else:
            host.note_answer()
        return response


def _checked(link: str, base: str = "") -> str:
    if url := web_url(link, base):
        return url
    raise Unwanted("not an http(s) address")
