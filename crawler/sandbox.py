"""Processes in which crawled bytes meet parsers and decoders, so that a crash or a hang costs only its item.

Each has one item at a time, so there is never a doubt about which is to blame.
"""

import asyncio
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any, TypeVar

from crawler.failures import CrawlError, CrawlFailure, Refused

T = TypeVar("T")
Item = TypeVar("Item")

CORES = min(os.cpu_count() or 1, 4)
READ_AHEAD = 16  # items

# Processor time, so that a busy machine does not get a sound item blamed.
SECONDS = 20
SECONDS_PER_MEBIBYTE = 5
CLOCK_FACTOR = 20  # the same limit by the clock, for a deadlock

_PIPE_ERRORS = (EOFError, pickle.UnpicklingError, BrokenPipeError)
_PROGRAM = "from crawler.sandbox import serve; serve()"


class Sandboxes:
    def __init__(self, count: int = CORES) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._all = [_Sandbox() for _ in range(count)]
        self._idle: LifoQueue[_Sandbox] = LifoQueue()  # so that a small crawl starts only one
        for sandbox in self._all:
            self._idle.put(sandbox)

    def call(self, function: Callable[..., T], content: bytes, *arguments: object) -> T:
        """Calls a pure function of crawled bytes. Whatever they do to it is raised as a `CrawlFailure`."""
        sandbox = self._idle.get()
        try:
            result: T = sandbox.run((function, content, *arguments))
            return result
        finally:
            self._idle.put(sandbox)

    async def run(self, function: Callable[..., T], content: bytes, *arguments: object) -> T:
        """`call`, for an event loop."""
        return await asyncio.wrap_future(self._threads.submit(self.call, function, content, *arguments))

    def map(self, read: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """Runs `read`, which may `call`, on several items at once, and yields in their order."""
        under_way: deque[Future[T]] = deque()
        for future in self._submit_all(read, items):
            under_way.append(future)
            if len(under_way) > READ_AHEAD:
                yield under_way.popleft().result()
        yield from (future.result() for future in under_way)

    def close(self) -> None:
        """Does not wait for the items under way, one of which may hang."""
        for sandbox in self._all:
            sandbox.stop()
        self._threads.shutdown(cancel_futures=True)
        for sandbox in self._all:
            sandbox.close()

    def _submit_all(self, read: Callable[[Item], T], items: Iterable[Item]) -> Iterator[Future[T]]:
        try:
            for item in items:
                yield self._threads.submit(read, item)
        except Exception as error:  # noqa: BLE001 (it is raised in its turn, after the items before it)
            failed: Future[T] = Future()
            failed.set_exception(error)
            yield failed


class _Sandbox:
    """Starts its process when there is work, and again after a death."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, order: tuple[Any, ...]) -> Any:
        for _ in range(2):  # the first death may be the work of the system, or of an earlier item
            if not self._stopped:
                self._process = self._process or _start()
            if self._stopped or not (process := self._process):  # also if it was stopped while starting
                raise CancelledError
            assert process.stdin is not None
            assert process.stdout is not None
            try:
                pickle.dump(order, process.stdin)
                process.stdin.flush()
                outcome = pickle.load(process.stdout)
            except _PIPE_ERRORS:
                self.close()
                if -process.returncode in (signal.SIGPROF, signal.SIGALRM):
                    raise Refused("set aside: reading it took too long") from None
                continue
            if isinstance(outcome, Exception):
                raise outcome
            return outcome
        raise Refused("set aside: reading it crashed")

    def stop(self) -> None:
        """For good, and from any thread."""
        self._stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.kill()


def _start() -> "subprocess.Popen[bytes]":
    # Ctrl-C is the parent's to handle. A mask is inherited, so it holds while the interpreter starts, too.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    assert process.stdout is not None
    if not process.stdout.read(1):
        raise CrawlError(f"a process for parsing could not start (status {process.wait()}).")
    return process


def serve() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # no traceback for a parent that has gone
    threading.Thread(target=_end_with_parent, daemon=True).start()
    outcomes = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not garble the outcomes
    outcomes.write(b".")
    outcomes.flush()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        outcomes.write(_next_outcome())
        outcomes.flush()


def _end_with_parent() -> None:
    """Also in the middle of an item."""
    orders = select.poll()
    orders.register(sys.stdin, select.POLLHUP)
    orders.poll()
    os._exit(0)


def _next_outcome() -> bytes:
    try:
        function, content, *arguments = pickle.load(sys.stdin.buffer)
        _die_after(SECONDS + SECONDS_PER_MEBIBYTE * len(content) / 2**20)
        return pickle.dumps(function(content, *arguments))
    except CrawlFailure as failure:
        return pickle.dumps(failure)
    except ImportError as error:  # no fault of the item's
        return pickle.dumps(CrawlError(f"the installation is damaged: {error}."))
    except Exception as error:  # noqa: BLE001
        return pickle.dumps(Refused(f"unreadable ({type(error).__name__})"))
    finally:
        _die_after(0)


def _die_after(seconds: float) -> None:
    """Neither signal is handled, so the system ends even a loop in C. Zero calls it off."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * CLOCK_FACTOR)
