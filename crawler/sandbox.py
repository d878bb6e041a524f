"""Runs parsers and decoders in separate processes, so that a crash or a hang costs only one item.

Each process handles one item at a time, so it is always clear which item is to blame.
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

from crawler.errors import CrawlError, FetchError, UnreadableError

T = TypeVar("T")
Item = TypeVar("Item")

MAX_PROCESSES = 4
READ_AHEAD = 16  # items

# The limit is on processor time, so that a valid item is not blamed for a busy machine.
CPU_SECONDS = 20
CPU_SECONDS_PER_MEBIBYTE = 5
WALL_CLOCK_FACTOR = 20  # A wall-clock limit of this many times as long catches deadlocks.

_PIPE_ERRORS = (EOFError, pickle.UnpicklingError, BrokenPipeError)
_PROGRAM = "from crawler.sandbox import serve; serve()"


def default_pool_size() -> int:
    """Counts the cores that this process may use, which a container's CPU quota lowers."""
    from joblib import cpu_count  # slow to import, and each sandbox loads this module

    return min(int(cpu_count()), MAX_PROCESSES)


class SandboxPool:
    def __init__(self, count: int | None = None) -> None:
        count = count or default_pool_size()
        self._threads = ThreadPoolExecutor(count)
        self._all = [_Sandbox() for _ in range(count)]
        # The last one used is taken first, so a small crawl starts only one process.
        self._idle: LifoQueue[_Sandbox] = LifoQueue()
        for sandbox in self._all:
            self._idle.put(sandbox)

    def call(self, function: Callable[..., T], content: bytes, *arguments: object) -> T:
        """Calls a pure function of crawled bytes. Any failure that they cause is raised as a `FetchError`."""
        sandbox = self._idle.get()
        try:
            result: T = sandbox.run((function, content, *arguments))
            return result
        finally:
            self._idle.put(sandbox)

    async def run(self, function: Callable[..., T], content: bytes, *arguments: object) -> T:
        """Does the same as `call`, without blocking the event loop."""
        return await asyncio.wrap_future(self._threads.submit(self.call, function, content, *arguments))

    def map(self, read: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """Runs `read`, which may use `call`, on several items at once, and yields the results in order."""
        pending: deque[Future[T]] = deque()
        for future in self._submit_all(read, items):
            pending.append(future)
            if len(pending) > READ_AHEAD:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)

    def close(self) -> None:
        """Stops the processes without waiting for running items, since one of those may hang."""
        for sandbox in self._all:
            sandbox.stop()
        self._threads.shutdown(cancel_futures=True)
        for sandbox in self._all:
            sandbox.close()

    def _submit_all(self, read: Callable[[Item], T], items: Iterable[Item]) -> Iterator[Future[T]]:
        try:
            for item in items:
                yield self._threads.submit(read, item)
        except Exception as error:  # noqa: BLE001
            failed: Future[T] = Future()
            failed.set_exception(error)
            yield failed


class _Sandbox:
    """One worker process, which is started on first use and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, task: tuple[Any, ...]) -> Any:
        for _ in range(2):  # The first death may be caused by the system, or by an earlier item.
            if not self._stopped:
                self._process = self._process or _start_process()
            # The sandbox may also have been stopped while it was starting.
            if self._stopped or not (process := self._process):
                raise CancelledError
            assert process.stdin is not None
            assert process.stdout is not None
            try:
                pickle.dump(task, process.stdin)
                process.stdin.flush()
                result = pickle.load(process.stdout)
            except _PIPE_ERRORS:
                self.close()
                if -process.returncode in (signal.SIGPROF, signal.SIGALRM):
                    raise UnreadableError("set aside: reading it took too long") from None
                continue
            if isinstance(result, Exception):
                raise result
            return result
        raise UnreadableError("set aside: reading it crashed")

    def stop(self) -> None:
        """Stops the sandbox permanently. Any thread may call this."""
        self._stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.kill()


def _start_process() -> "subprocess.Popen[bytes]":
    # The parent handles Ctrl-C. A signal mask is inherited, so it holds while the interpreter starts too.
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
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # no traceback when the parent has gone
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A stray print must not corrupt the results.
    results.write(b".")
    results.flush()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        results.write(_run_next_task())
        results.flush()


def _exit_with_parent() -> None:
    """Exits when the parent does, even in the middle of an item."""
    poller = select.poll()
    poller.register(sys.stdin, select.POLLHUP)
    poller.poll()
    os._exit(0)


def _run_next_task() -> bytes:
    try:
        function, content, *arguments = pickle.load(sys.stdin.buffer)
        _set_time_limit(CPU_SECONDS + CPU_SECONDS_PER_MEBIBYTE * len(content) / 2**20)
        return pickle.dumps(function(content, *arguments))
    except FetchError as failure:
        return pickle.dumps(failure)
    except ImportError as error:  # not the item's fault
        return pickle.dumps(CrawlError(f"the installation is damaged: {error}."))
    except Exception as error:  # noqa: BLE001
        return pickle.dumps(UnreadableError(f"unreadable ({type(error).__name__})"))
    finally:
        _set_time_limit(0)


def _set_time_limit(seconds: float) -> None:
    """Sets timers whose signals are unhandled, so the system ends even a loop in C. Zero cancels them."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * WALL_CLOCK_FACTOR)
