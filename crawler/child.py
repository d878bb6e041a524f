"""The entry point of a crawl's process.

It reads its pickled arguments from standard input. It writes pickled events and log records to standard
output, and None when it has finished. After a crash, standard error ends with a line that gives the cause.
"""

import logging
import os
import pickle
import signal
import sys
import threading
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from logging.handlers import QueueHandler

from crawler.errors import CrawlError


class _ParentPipe:
    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not corrupt the messages
        # A slow parent blocks this thread and not the event loop, where downloads would time out.
        self._writer = ThreadPoolExecutor(1)

    def put_nowait(self, message: object) -> Future[None]:
        """Queues a message for the parent. `QueueHandler` requires this name."""
        return self._writer.submit(self._write, message)

    def flush(self) -> None:
        self._writer.shutdown()

    def _write(self, message: object) -> None:
        self._output.write(pickle.dumps(message))
        self._output.flush()


def main(pipe: _ParentPipe) -> None:
    spider, policy, task, log_level = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    logger = logging.getLogger("crawler")
    logger.setLevel(log_level)
    logger.addHandler(QueueHandler(pipe))  # type: ignore[arg-type]

    from crawler.web.spider import run_spider  # slow to import, so the parent is watched first

    run_spider(spider, pipe.put_nowait, policy, task)


def _exit_with_parent() -> None:
    """Kills this process and its sandboxes when the parent, which holds our input open, has gone."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    parent_pipe = _ParentPipe()
    try:
        main(parent_pipe)
    except Exception as error:  # noqa: BLE001 (the parent reports it)
        traceback.print_exc()
        cause = str(error) if isinstance(error, CrawlError) else f"{type(error).__name__}: {error}"
        print(cause.splitlines()[0], file=sys.stderr, flush=True)
        parent_pipe.flush()
        os._exit(1)
