"""Reads the rows of JSON Lines, JSON and CSV files, as people save them."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from newsblaster.errors import InputError, did_you_mean
from newsblaster.formats.csv_table import CsvTable
from newsblaster.formats.text import STANDARD_INPUT, read_text
from newsblaster.identifiers import to_id

MAX_PATH_LENGTH = 4096
WORKBOOK_SUFFIXES = ".xlsx", ".xlsm", ".xls", ".ods", ".fods", ".numbers"
FENCE = re.compile(r"\A```\w*|^```(?=\s*\Z)", re.MULTILINE)  # around a table pasted from Markdown
BLANK = re.compile(r"[\s,]*")


class RowError(InputError):
    def __init__(self, file: Path, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{name_file(self.file)}, line {self.line}: {self.cause}"


@dataclass(frozen=True)
class Row:
    file: Path
    line: int
    fields: Mapping[str, Any]  # by `to_id` of their names
    fault: str = ""  # why the line cannot be read as a row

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
        return RowError(self.file, self.line, message)


def read_rows(file: Path, *required: str | tuple[str, ...]) -> list[Row]:
    """A required field may be a tuple of alternatives. It must be in the file, but may be empty in a row."""
    rows = read_rows_with_faults(file, *required)
    if faulty := next((row for row in rows if row.fault), None):
        raise faulty.error(faulty.fault)
    return rows


def read_rows_with_faults(file: Path, *required: str | tuple[str, ...]) -> list[Row]:
    """Keeps the CSV rows that cannot be read, for a caller that reports every wrong row."""
    if file.suffix.lower() in WORKBOOK_SUFFIXES:
        raise InputError(f"{file} is a workbook. Save it as CSV first.")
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
            raise RowError(file, line, f"this row is not valid JSON ({error.msg}: {place}).") from None
        except (RecursionError, ValueError):
            raise RowError(file, line, "this row is nested too deeply, or has too long a number.") from None
        yield _row(file, line, fields)


def _csv_rows(file: Path, text: str, wanted: list[tuple[str, ...]]) -> Iterator[Row]:
    table = CsvTable(text, {"id"}.union(*wanted))
    if missing := _describe_missing(wanted, set(table.columns)):
        message = f"this is neither JSON Lines nor CSV with a header that has {missing}"
        raise RowError(file, table.header_line, message)
    if twice := next((name for name in table.columns if name and table.columns.count(name) > 1), None):
        raise RowError(file, table.header_line, f'there are two columns "{twice}".')
    for line, cells, fault in table.read():
        yield Row(file, line, dict(zip(table.columns, map(str.strip, cells), strict=False)), fault)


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
        raise RowError(file, line, "a row must be an object in {braces}.")
    return Row(file, line, {to_id(name): value for name, value in fields.items()})


def name_file(file: Path) -> str:
    return "standard input" if file == STANDARD_INPUT else str(file)
