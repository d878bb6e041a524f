"""Records how each command ended, and has what is due sent. Nothing here makes a command fail."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from filelock import FileLock

from newsblaster.config import Config
from newsblaster.errors import BusyError, hide_passwords
from newsblaster.store import notifications
from newsblaster.store.notifications import DestinationState

logger = logging.getLogger(__name__)

WATCHED_COMMANDS = "run", "crawl"  # which work unattended
DIGEST_COMMANDS = "run", "build"
KILLED = "It was killed before it finished, perhaps for lack of memory."


@contextmanager
def notifying(config: Config, command: str) -> Iterator[None]:
    """Sends what is due once a command has ended, unless it was interrupted or never began."""
    try:
        yield
    except BusyError:
        raise
    except Exception as error:
        report_failure(config, command, str(error) or type(error).__name__)
        raise
    if command in (*WATCHED_COMMANDS, *DIGEST_COMMANDS):
        _dispatch(config, command, None)


def report_failure(config: Config, command: str, cause: str) -> None:
    if command in WATCHED_COMMANDS:
        _dispatch(config, command, hide_passwords(f"The last {command} failed. {cause}"))


def _dispatch(config: Config, command: str, failure: str | None) -> None:
    if not config.notify.urls:
        return
    from newsblaster.notify.delivery import deliver  # loads Apprise

    try:
        with FileLock(config.data / "notifications.lock"):
            _record_outcome(config, command, failure)
            deliver(config, datetime.now(UTC))
    except Exception as error:
        logger.warning("No digest or alert could be sent. %s", error)
        logger.debug("Sending failed.", exc_info=True)


def _record_outcome(config: Config, command: str, failure: str | None) -> None:
    """Saves before anything is sent. On a full disk this fails, where an alert would repeat endlessly."""
    state = notifications.load(config.data)
    state.destinations = {
        destination.key: state.destinations.get(destination.key, DestinationState())
        for destination in config.notify.destinations
    }
    if failure:
        state.failures.setdefault(command, failure)
    else:
        for recovered in WATCHED_COMMANDS if command == "run" else [command]:  # a run crawls too
            state.failures.pop(recovered, None)
        for record in state.destinations.values():
            record.is_digest_due |= command in DIGEST_COMMANDS
    notifications.save(config.data, state)
