"""Parses dates as machines and people write them, and tells how exact they are."""

import re
import unicodedata
from datetime import UTC, datetime, time, timedelta, timezone

from crawler.extract.date_names import month_number, zone_offset
from crawler.extract.records import Precision

MONTH = r"(?P<month>[^\s\d!-@]{2,20})\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?"
YEAR = r"(?P<year>(?:19|20)\d\d)"
DATE_PATTERNS = [
    re.compile(rf"(?<!\d){pattern}(?!\d)", re.I)
    for pattern in (
        rf"{YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?{DAY}",
        rf"{DAY}\.?[ -]?(?:de |of |d['’])?{MONTH},?[ -](?:del? )?{YEAR}",
        rf"(?<![^\s!-@]){MONTH} {DAY}(?:,| [\d:]{{8}}(?: [\w+-]+)?)? {YEAR}",
        rf"{DAY}(?P<separator>[-/.]) ?(?P<month>\d\d?)(?P=separator) ?{YEAR}",
        rf"{DAY} {MONTH} (?P<year>\d\d)(?= \d\d?:)",  # RFC 822
        rf"{YEAR}(?:\.| m\.) {MONTH} {DAY}(?!:)",  # Hungarian, Lithuanian
        rf"{DAY} (?:tháng|thg) (?P<month>\d\d?),? (?:năm )?{YEAR}",  # Vietnamese
    )
]
TIME_OF_DAY = re.compile(
    r"(?<![\d:+])(?P<hour>[01]?\d|2[0-3])[:h](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?|uhr\b)? ?\(?"
    r"(?:(?:gmt|utc)?(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?|(?P<zone>[a-z]{1,5})\b)?",
    re.I,
)
FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")
UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
UNSET = datetime.fromtimestamp(0, UTC)  # what a template prints for a missing time
MAX_DATELINE_LENGTH = 200


def parse_date(text: str, month_first: bool = False) -> datetime | None:
    """Returns the first full date in the text, in UTC unless it names a zone. A partial date gives None."""
    moment = _parse(text, "en-us" if month_first else "")
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC)


def parse_date_with_precision(text: str, locale: str = "") -> tuple[datetime, Precision] | None:
    """Returns a publication time with its publisher's UTC offset, and how exact it is.

    `locale`, such as "en-US", settles the order of day and month, and names that languages share.
    Midnight to the second counts as a day, since that is how templates pad a bare date.
    """
    moment = _parse(text, locale.lower().replace("_", "-"))
    if moment is None or (aware := moment.replace(tzinfo=moment.tzinfo or UTC)) == UNSET:
        return None
    return aware, "day" if moment.time() == time.min else "time" if moment.tzinfo else "local time"


def _parse(text: str, locale: str) -> datetime | None:
    """Returns a naive time if the text names no zone, and None for a year of another calendar."""
    text = " ".join(text[:MAX_DATELINE_LENGTH].split())
    if not text.isascii():
        text = FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text))
        text = text.replace("،", ",")
    if seconds := UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    try:
        moment: datetime | None = datetime.fromisoformat(text)
    except ValueError:
        moment = _parse_written_date(text, locale)
    return moment if moment and 1900 <= moment.year < 2100 else None


def _parse_written_date(text: str, locale: str) -> datetime | None:
    clock = TIME_OF_DAY.search(text)
    matches = (found for pattern in DATE_PATTERNS for found in pattern.finditer(text))
    for found in sorted(matches, key=re.Match.start):
        year, day, name = int(found["year"]), int(found["day"]), found["month"]
        month = int(name) if name.isdecimal() else month_number(name, locale.partition("-")[0], bool(clock))
        if month is None:
            continue
        is_month_first = month > 12 or (locale == "en-us" and day <= 12)
        if is_month_first and found.groupdict().get("separator") in ("/", "-"):
            day, month = month, day
        try:
            midnight = datetime(year if year > 99 else 2000 + year, month, day)  # noqa: DTZ001 (no zone yet)
        except ValueError:
            return None
        return _with_time(clock, midnight) if clock else midnight
    return None


def _with_time(clock: re.Match[str], day: datetime) -> datetime:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] in "pP")
    offset = zone_offset(clock["zone"] or "")
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset = -offset if clock["sign"] == "-" else offset
    zone = None if offset is None else timezone(offset)
    return day.replace(hour=hour, minute=minute, second=second, tzinfo=zone)


def latest_time(server_time: datetime | None) -> datetime:
    """Returns the present by our clock or the server's, whichever is later, as ours may be behind."""
    now = datetime.now(UTC)
    return max(now, server_time or now)
