"""The crawl's process: a pickled order on standard input, pickled reports on standard output, then None."""

import os
import pickle
import signal
import sys
import threading
import traceback

from crawler.errors import CrawlError


def main() -> None:
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not garble the reports
    spider, policy, task = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    def send(report: object) -> None:
        reports.write(pickle.dumps(report))
        reports.flush()

    from crawler.web.spider import run_spider  # slow, so only once the parent is watched

    run_spider(spider, send, policy, task)


def _exit_with_parent() -> None:
    """The parent holds our input open for as long as it lives."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)  # with the sandboxes


if __name__ == "__main__":
    try:
        main()
    except Exception as error:  # noqa: BLE001 (the parent shows this line)
        cause = str(error) if isinstance(error, CrawlError) else traceback.format_exception_only(error)[-1]
        print(cause.splitlines()[0], file=sys.stderr, flush=True)
        os._exit(1)
