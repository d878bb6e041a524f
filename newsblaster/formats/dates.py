"""Reads a column of dates, which may be spelled in any one way."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from crawler.extract import parse_date
from newsblaster.formats.rows import Row

YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b")
UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")
MONTHS = 12


def parse_date_column(rows: Sequence[Row], column: str) -> list[datetime | None]:
    """Parses a column. Its other dates must settle whether one like 01/02/2024 has the day first."""
    numeric = [match for row in rows if (match := YEAR_LAST.match(row.text(column)))]
    day_first = any(int(match[1]) > MONTHS or match[2] == "." for match in numeric)
    month_first = any(int(match[3]) > MONTHS for match in numeric)

    def read(row: Row) -> datetime | None:
        if not (text := row.text(column)):
            return None
        if match := UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(int(match[1]), UTC)
        spelled = text
        if match := YEAR_LAST.match(text):
            day, month = (match[3], match[1]) if month_first else (match[1], match[3])
            if day_first == month_first and int(day) != int(month):
                raise row.error(
                    f'in "{text}", the day cannot be told from the month. Write dates as 2024-01-31.'
                )
            spelled = f"{'20' * (len(match[4]) == 2)}{match[4]}-{month:0>2}-{day:0>2}{text[match.end() :]}"
        if (date := parse_date(spelled)) is None:
            raise row.error(f'"{text[:60]}" is not a date. Write dates as 2024-01-31.')
        return date

    return [read(row) for row in rows]
