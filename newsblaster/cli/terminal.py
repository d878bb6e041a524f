"""Data goes to standard output; progress and messages go to standard error."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pipeline.progress import Progress

CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
LOG_INTERVAL = 10  # seconds


def say(message: str = "") -> None:
    print(_harmless(message), file=sys.stderr, flush=True)


def print_rows(rows: Iterable[Mapping[str, object]]) -> None:
    for row in rows:
        print(json.dumps(row))


def print_csv(rows: Iterable[Mapping[str, object]]) -> None:
    """With the byte-order mark by which spreadsheets know UTF-8."""
    from newsblaster.formats.spreadsheets import write_csv

    with open(sys.stdout.fileno(), "w", encoding="utf-8-sig", newline="", closefd=False) as stream:
        write_csv(rows, stream)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[" ".join(_harmless(str(cell)).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Bars on a terminal, and plain lines in a log."""
    if not sys.stderr.isatty():
        yield _ProgressLog()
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


class _ProgressLog:
    """A line when an activity begins, and then one now and again."""

    def __init__(self) -> None:
        self._logged: dict[str, float] = {}

    def __call__(self, activity: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done < total and now - self._logged.get(activity, -float("inf")) >= LOG_INTERVAL:
            say(f"{activity}: {done:,} of {total:,}" if activity in self._logged else activity)
            self._logged[activity] = now


def _harmless(text: str) -> str:
    """Crawled text must not steer the terminal."""
    return CONTROL_CHARACTERS.sub(" ", text)
