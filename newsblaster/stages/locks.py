"""The locks that keep commands from changing the archive at the same time."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from filelock import BaseFileLock, FileLock, Timeout

from newsblaster.config import Config
from newsblaster.errors import BusyError, NewsblasterError
from newsblaster.stages.refresh import stages_lock

logger = logging.getLogger(__name__)

MAX_WAIT_HOURS = 6


@contextmanager
def run_lock(config: Config, command: str) -> Iterator[None]:
    """Holds the lock that allows one run at a time. The system frees it however the process ends.

    `run` waits for other commands, or a long crawl would cost an edition. It does not wait for another `run`.
    """
    lock = FileLock(config.data / "run.lock")
    with ExitStack() as held:
        try:
            if command == "run":
                held.enter_context(FileLock(config.data / "edition.lock").acquire(blocking=False))
                held.enter_context(_wait_for(lock))
            else:
                held.enter_context(lock.acquire(blocking=False))
        except Timeout:
            raise BusyError(
                f"Another run is at work on the archive in {config.data}. Try again when it has finished."
            ) from None
        with stages_lock(config):
            yield


def _wait_for(lock: BaseFileLock) -> AbstractContextManager[object]:
    with suppress(Timeout):
        return lock.acquire(blocking=False)
    logger.warning("Waiting for the command that is at work on the archive.")
    with suppress(Timeout):
        return lock.acquire(timeout=MAX_WAIT_HOURS * 3600, poll_interval=0.5)
    raise NewsblasterError(
        f"Another command has been at work on the archive for over {MAX_WAIT_HOURS} hours."
    )
