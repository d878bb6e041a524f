"""Shows progress on standard error."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from newsblaster.cli.terminal import say
from pipeline.progress import Progress

LINE_INTERVAL = 10  # seconds

logger = logging.getLogger(__name__)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Yields a callback that logs under --verbose, draws bars on a terminal, and otherwise prints lines."""
    if logger.isEnabledFor(logging.INFO):
        yield _ProgressLogger()
        return
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.MofNCompleteColumn()
    bars: dict[str, rich.TaskID] = {}
    with rich.Progress(
        *columns,
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:

        def show(activity: str, done: int, total: int) -> None:
            if activity not in bars:
                bars[activity] = display.add_task(activity)
            display.update(bars[activity], completed=done, total=total)
            if done >= total:
                display.remove_task(bars.pop(activity))

        yield show


class _ProgressLines:
    """Prints a line when an activity begins, and then one every `LINE_INTERVAL`."""

    def __init__(self) -> None:
        self._logged: dict[str, float] = {}

    def __call__(self, activity: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done < total and now - self._logged.get(activity, -float("inf")) >= LINE_INTERVAL:
            say(f"{activity}: {done:,} of {total:,}" if activity in self._logged else activity)
            self._logged[activity] = now


class _ProgressLogger(_ProgressLines):
    """Also logs when each activity starts, and how long it took."""

    def __init__(self) -> None:
        super().__init__()
        self._started: dict[str, float] = {}

    def __call__(self, activity: str, done: int, total: int) -> None:
        if done < total and activity not in self._started:
            self._started[activity] = self._logged[activity] = time.monotonic()
            logger.info("%s: started", activity)
        elif done >= total and activity in self._started:
            seconds = time.monotonic() - self._started.pop(activity)
            logger.info("%s: %d done in %.2f s", activity, done, seconds)
        super().__call__(activity, done, total)
