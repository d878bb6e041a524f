"""A worker's side of a crawl: it hands errands to a Scrapy process of its own."""

import asyncio
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.crawl import reports_of
from crawler.failures import CrawlError, WorkerLostError
from crawler.records import Manners

IDLE_SECONDS = 30  # after which the process ends; a coordinator that was killed says no goodbye

_relays: dict[str, "_Relay"] = {}


async def run_errand(crawl: str, manners: Manners, errand: bytes, cores: int) -> bytes:
    """`crawl` is an id. Crawls do not share a process, since each has its own manners and guard."""
    if crawl not in _relays:
        _relays[crawl] = _Relay(crawl, manners, cores)
    try:
        return await _relays[crawl].ask(errand)
    except OSError as error:  # a full disk, say, which must not pass for a lost connection
        raise CrawlError(f"{error}.") from error


class _Relay:
    def __init__(self, crawl: str, manners: Manners, cores: int) -> None:
        self._crawl, self._resources = crawl, ExitStack()
        self._socket = asyncio.create_task(asyncio.to_thread(self._start, manners, cores))
        self._under_way = 0
        self._ending: asyncio.TimerHandle | None = None

    async def ask(self, errand: bytes) -> bytes:
        self._under_way += 1
        if self._ending:
            self._ending.cancel()
        try:
            if reply := await _exchange(await asyncio.shield(self._socket), errand):
                return reply
            self._end()
            raise WorkerLostError
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._ending = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._end)

    def _start(self, manners: Manners, cores: int) -> Path:
        socket = Path(self._resources.enter_context(TemporaryDirectory())) / "relay"  # for this user alone
        reports = reports_of("crawler.spiders.relay.RelaySpider", manners, (socket, cores))
        next(self._resources.enter_context(closing(reports)))
        return socket

    def _end(self) -> None:
        if _relays.get(self._crawl) is self:
            del _relays[self._crawl]
            self._resources.close()


async def _exchange(socket: Path, message: bytes) -> bytes:
    """Empty if the process has died."""
    with suppress(ConnectionError, FileNotFoundError, asyncio.IncompleteReadError):
        reader, writer = await asyncio.open_unix_connection(socket)
        with closing(writer):
            writer.write(message)
            writer.write_eof()
            return await reader.readexactly(int.from_bytes(await reader.readexactly(8)))
    return b""
