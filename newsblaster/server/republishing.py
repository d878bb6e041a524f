"""Shows the editor's changes on the site, without making a request wait for it."""

import threading
import time
from collections.abc import Callable

PAUSE = 0.5  # seconds between two rounds, in which further labels gather
RETRY_PAUSE = 5  # seconds


class Republisher:
    """However many requests come in during one round, a single further round serves them all."""

    def __init__(self, publish: Callable[[], None], log: Callable[[str], None]) -> None:
        self.failure = ""  # of the latest round
        self._publish, self._log = publish, log
        self._lock = threading.Lock()
        self._next_round: threading.Event | None = None
        self._running = False
        self._retry: threading.Timer | None = None

    @property
    def is_busy(self) -> bool:
        """Whether a round is at work, or is to come."""
        return self._running or bool(self._retry and self._retry.is_alive())

    def request(self) -> threading.Event:
        """Returns an event that is set when a round that began after this call has ended."""
        with self._lock:
            self._next_round = self._next_round or threading.Event()
            if not self._running:
                self._running = True
                # A daemon, since publishing may be cut short at any point and Ctrl-C should not wait.
                threading.Thread(target=self._run_rounds, name="republisher", daemon=True).start()
            return self._next_round

    def request_later(self) -> None:
        """Asks for another round, for work that this one had to leave."""
        if self._retry:
            self._retry.cancel()
        self._retry = threading.Timer(RETRY_PAUSE, self.request)
        self._retry.daemon = True
        self._retry.start()

    def _run_rounds(self) -> None:
        while ended := self._take_round():
            try:
                self._publish()
                self.failure = ""
            except Exception as error:  # noqa: BLE001 (the label is stored, and the server goes on)
                self._note_failure(str(error) or type(error).__name__)
            ended.set()
            time.sleep(PAUSE)

    def _take_round(self) -> threading.Event | None:
        with self._lock:
            taken, self._next_round = self._next_round, None
            self._running = taken is not None
            return taken

    def _note_failure(self, failure: str) -> None:
        if failure != self.failure:
            self._log(f"The changes are stored, but the site could not be brought up to date: {failure}")
        self.failure = failure
