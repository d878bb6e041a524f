"""The worker's side of a remote fetch, which it hands to a Scrapy process of its own."""

import asyncio
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.crawl import run_in_child
from crawler.errors import CrawlError, WorkerLostError
from crawler.records import CrawlPolicy

# An idle process ends after this time, since a coordinator that was killed cannot close it.
IDLE_SECONDS = 30

_relays: dict[str, "_Relay"] = {}


async def run_fetch(crawl_id: str, policy: CrawlPolicy, payload: bytes, cores: int) -> bytes:
    """Runs a pickled `RemoteFetch`. Each crawl gets its own process, with its own policy and guard."""
    if crawl_id not in _relays:
        _relays[crawl_id] = _Relay(crawl_id, policy, cores)
    try:
        return await _relays[crawl_id].send(payload)
    except OSError as error:  # An error such as a full disk must not pass for a lost connection.
        raise CrawlError(f"{error}.") from error


class _Relay:
    def __init__(self, crawl_id: str, policy: CrawlPolicy, cores: int) -> None:
        self._crawl_id, self._resources = crawl_id, ExitStack()
        self._socket = asyncio.create_task(asyncio.to_thread(self._start, policy, cores))
        self._in_progress = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    async def send(self, payload: bytes) -> bytes:
        self._in_progress += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            if reply := await _exchange(await asyncio.shield(self._socket), payload):
                return reply
            self._close()
            raise WorkerLostError
        finally:
            self._in_progress -= 1
            if not self._in_progress:
                self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._close)

    def _start(self, policy: CrawlPolicy, cores: int) -> Path:
        # Only this user can open the temporary folder.
        socket = Path(self._resources.enter_context(TemporaryDirectory())) / "relay"
        events = run_in_child("crawler.remote.spider.RelaySpider", policy, (socket, cores))
        next(self._resources.enter_context(closing(events)))
        return socket

    def _close(self) -> None:
        if _relays.get(self._crawl_id) is self:
            del _relays[self._crawl_id]
            self._resources.close()


async def _exchange(socket: Path, message: bytes) -> bytes:
    """Returns the reply, which is empty if the process has died."""
    with suppress(ConnectionError, FileNotFoundError, asyncio.IncompleteReadError):
        reader, writer = await asyncio.open_unix_connection(socket)
        with closing(writer):
            writer.write(message)
            writer.write_eof()
            return await reader.readexactly(int.from_bytes(await reader.readexactly(8)))
    return b""
