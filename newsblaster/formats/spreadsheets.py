"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from typing import TextIO

# A spreadsheet that expects another separator also starts a cell after a semicolon, a tab or a line break.
BEFORE_FORMULA = re.compile(r'(?:\A(?=\s*[-=+@])|(?<=[;\t\r\n])(?="*[-=+@]))')
APOSTROPHE = re.compile(r"""\A'(?=[\s']*[-=+@])|(?<=[;\t\r\n])'(?="*[-=+@])""")


def write_csv(rows: Iterable[Mapping[str, object]], stream: TextIO) -> None:
    """The first row names the columns. Text that would be taken for a formula gets an apostrophe."""
    writer = None
    for row in rows:
        if writer is None:
            writer = csv.DictWriter(stream, list(row))
            writer.writeheader()
        writer.writerow({column: _cell(value) for column, value in row.items()})


def unescape(cell: str) -> str:
    """Returns a cell's text without the apostrophes that `write_csv` gave it."""
    return APOSTROPHE.sub("", cell)


def _cell(value: object) -> object:
    if isinstance(value, list | tuple | dict):
        # Escaped, a semicolon starts no cell, and the JSON still reads back as it was.
        return json.dumps(value, ensure_ascii=False).replace(";", r"\u003b")
    return BEFORE_FORMULA.sub("'", value) if isinstance(value, str) else value
