"""Data goes to standard output; progress and messages go to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence

from newsblaster.formats.spreadsheets import write_csv

CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(message: str = "") -> None:
    print(_strip_controls(message), file=sys.stderr, flush=True)


def print_rows(rows: Iterable[Mapping[str, object]]) -> None:
    for row in rows:
        print(json.dumps(row))


def print_csv(rows: Iterable[Mapping[str, object]]) -> None:
    """Prints CSV with a byte-order mark, by which spreadsheets recognize UTF-8."""
    with open(sys.stdout.fileno(), "w", encoding="utf-8-sig", newline="", closefd=False) as stream:
        write_csv(rows, stream)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[" ".join(_strip_controls(str(cell)).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _strip_controls(text: str) -> str:
    """Replaces control characters, with which crawled text could steer the terminal."""
    return CONTROL_CHARACTERS.sub(" ", text)
