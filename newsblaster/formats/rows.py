"""Reads the rows of JSON Lines, JSON and CSV files, as people save them."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from newsblaster.errors import InputError, did_you_mean
from newsblaster.formats.text import STANDARD_INPUT, read_text
from newsblaster.identifiers import to_id

SEPARATORS = ",;\t|"
MAX_HEADER_LINE = 30  # a title and notes may stand above the header
MAX_CELL_LENGTH = 10**7
MAX_PATH_LENGTH = 4096
FENCE = re.compile(r"\A```\w*|^```(?=\s*\Z)", re.MULTILINE)  # around a table pasted from Markdown
UNIT = re.compile(r":?[-–—]*:?|[(\[][^()\[\]]{1,12}[)\]]")  # what a row of units has under a column
BLANK = re.compile(r"[\s,]*")


@dataclass(frozen=True)
class Row:
    file: Path
    line: int
    fields: Mapping[str, Any]  # by `to_id` of their names

    @property
    def id(self) -> Any:
        """The row's id field, or else its line number."""
        return self.line if self.fields.get("id") in (None, "") else self.fields["id"]

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        if isinstance(value, list | dict):
            raise self.error(f'"{name}" must be text, not a list or an object.')
        return "" if value is None else str(value).encode(errors="replace").decode().strip()

    def words(self, name: str) -> str:
        """Returns a field's text in NFC, so that "é" compares equal however it was saved."""
        return unicodedata.normalize("NFC", self.text(name))

    def unchecked_path(self, name: str) -> Path | None:
        """Returns the path in a field, whether or not the file exists."""
        if not (given := self.text(name)):
            return None
        if "://" in given or "\0" in given or len(given) > MAX_PATH_LENGTH:
            raise self.error(f'"{name}" must be the path of a saved file.')
        literal = self.file.parent / given
        return literal if _is_file(literal) else self.file.parent / given.replace("\\", "/")

    def path(self, name: str) -> Path | None:
        if (path := self.unchecked_path(name)) and not _is_file(path):
            raise self.error(f"there is no file {path}.")
        return path

    def nested(self, name: str) -> list["Row"]:
        value = self.fields.get(name) or []
        if isinstance(value, str):  # a cell of a CSV file
            return list(_json_rows(self.file, value, self.line))
        if not isinstance(value, list):
            raise self.error(f'"{name}" must be a list of objects.')
        return [_row(self.file, self.line, fields) for fields in value]

    def error(self, message: str) -> InputError:
        return _error(self.file, self.line, message)


def read_rows(file: Path, *required: str | tuple[str, ...]) -> list[Row]:
    """A required field may be a tuple of alternatives. It must be in the file, but may be empty in a row."""
    text = FENCE.sub("", read_text(file))
    if not text.strip():
        return []
    wanted = [(names,) if isinstance(names, str) else names for names in required]
    if not re.match(r"\s*(\{|\[\s*[{\]])", text):
        return list(_csv_rows(file, text, wanted))
    rows = list(_json_rows(file, text))
    present = {name for row in rows for name in row.fields}
    if rows and (missing := _describe_missing(wanted, present)):
        raise rows[0].error(f"no row has {missing}")
    return rows


def _is_file(path: Path) -> bool:
    with suppress(OSError):  # such as a name that is too long
        return path.is_file()
    return False


def _json_rows(file: Path, text: str, line: int = 1) -> Iterator[Row]:
    """Reads consecutive JSON objects, whether or not they are on a line each or in one array."""
    text = re.sub(r"\A(\s*)\[(.*)\]\s*\Z", r"\1\2", text, flags=re.DOTALL)
    decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # NaN is Python's empty cell
    start, end, first_line = 0, 0, line
    while (gap := BLANK.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            fields, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = f"line {first_line + error.lineno - 1}, column {error.colno}"
            raise _error(file, line, f"this row is not valid JSON ({error.msg}: {place}).") from None
        except (RecursionError, ValueError):
            raise _error(file, line, "this row is nested too deeply, or has too long a number.") from None
        yield _row(file, line, fields)


def _csv_rows(file: Path, text: str, wanted: list[tuple[str, ...]]) -> Iterator[Row]:
    csv.field_size_limit(MAX_CELL_LENGTH)
    lines = io.StringIO(text, newline=None)
    above, separator, header = _header(file, list(islice(lines, MAX_HEADER_LINE)), wanted)
    lines.seek(0)
    reader = csv.reader(islice(lines, above, None), delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise _error(
                    file,
                    line,
                    f"there are more cells than columns. Put quotes round text with {separator!r}.",
                )
            is_units = line == above + 1 and all(UNIT.fullmatch(cell.strip()) for cell in cells)
            if any(cell.strip() for cell in cells) and not is_units and list(map(to_id, cells)) != header:
                yield Row(file, line, dict(zip(header, map(str.strip, cells), strict=False)))
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise _error(file, line, f"this row is not valid CSV ({error}). Check its quotation marks.") from None


def _header(file: Path, lines: list[str], wanted: list[tuple[str, ...]]) -> tuple[int, str, list[str]]:
    """Finds the header with the wanted columns, and returns its line number, separator and names."""
    candidates = [
        (number, separator, list(map(to_id, cells)))
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
    ]
    known = {"id"}.union(*wanted)
    number, separator, names = max(candidates, key=lambda candidate: len(known.intersection(candidate[2])))
    if missing := _describe_missing(wanted, set(names)):
        raise _error(file, number, f"this is neither JSON Lines nor CSV with a header that has {missing}")
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise _error(file, number, f'there are two columns "{twice}".')
    return number, separator, names


def _describe_missing(wanted: list[tuple[str, ...]], present: set[str]) -> str:
    for names in wanted:
        if present.isdisjoint(names):
            guess = next(
                (f' Is "{name}" meant?' for name in sorted(present) if did_you_mean(name, names)), ""
            )
            return " or ".join(f'"{name}"' for name in names) + f".{guess}"
    return ""


def _row(file: Path, line: int, fields: object) -> Row:
    if not isinstance(fields, dict):
        raise _error(file, line, "a row must be an object in {braces}.")
    return Row(file, line, {to_id(name): value for name, value in fields.items()})


def _error(file: Path, line: int, message: str) -> InputError:
    return InputError(f"{'standard input' if file == STANDARD_INPUT else file}, line {line}: {message}")
