"""Finds the table in a CSV file: its separator, its header and its rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from newsblaster.identifiers import to_id

SEPARATORS = ",;\t|"
MAX_HEADER_LINE = 30  # a title and notes may stand above the header
MAX_HEADER_LENGTH = 100_000  # characters of each of those lines that are searched for column names
MAX_CELL_LENGTH = 10**7
UNIT = re.compile(r":?[-–—]*:?|[(\[][^()\[\]]{1,12}[)\]]")  # what a row of units has under a column


class CsvTable:
    """The header is the line, split by the separator, that has the most of the known column names."""

    def __init__(self, text: str, known: set[str]) -> None:
        csv.field_size_limit(2**31 - 1)  # `read` applies the limit, with a message that names the line
        self._lines = io.StringIO(text, newline=None)
        candidates = (
            (number, separator, list(map(to_id, cells)))
            for number, line in enumerate(islice(self._lines, MAX_HEADER_LINE), 1)
            for separator in SEPARATORS
            for cells in csv.reader([line[:MAX_HEADER_LENGTH]], delimiter=separator, skipinitialspace=True)
        )
        self.header_line, self._separator, self.columns = max(
            candidates, key=lambda candidate: len(known.intersection(candidate[2]))
        )

    def read(self) -> Iterator[tuple[int, list[str], str]]:
        """Yields each row's line number, its cells, and what is wrong with it, if anything."""
        self._lines.seek(0)
        lines = islice(self._lines, self.header_line, None)
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        while True:
            line = self.header_line + reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield line, [], f"this row is not valid CSV ({error}). Check its quotation marks."
                continue
            if fault := self._find_fault(cells):
                yield line, [], fault
            elif self._has_data(line, cells):
                yield line, cells, ""

    def _find_fault(self, cells: list[str]) -> str:
        if any(len(cell) > MAX_CELL_LENGTH for cell in cells):
            return f"a cell is over the limit of {MAX_CELL_LENGTH:,} characters."
        if any(cell.strip() for cell in cells[len(self.columns) :]):
            return f"there are more cells than columns. Put quotes round text with {self._separator!r}."
        return ""

    def _has_data(self, line: int, cells: list[str]) -> bool:
        """Tells a row from an empty one, a row of units under the header, and the header repeated."""
        is_units = line == self.header_line + 1 and all(UNIT.fullmatch(cell.strip()) for cell in cells)
        is_header = len(cells) == len(self.columns) and all(map(str.__eq__, map(to_id, cells), self.columns))
        return any(cell.strip() for cell in cells) and not is_units and not is_header
