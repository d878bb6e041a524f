"""Reads the time by a server's clock, which is evidence against a wrong clock of our own."""

from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from scrapy.http import Response


def parse_http_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
        return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def read_server_time(response: Response) -> datetime | None:
    """Returns the `Date` header, plus the time that the response has spent in caches.

    Many caches renew `Date` and still send `Age`, so the age counts only up to the time by our own clock.
    """
    sent, age = ((response.headers.get(name) or b"").decode("latin-1").strip() for name in ("Date", "Age"))
    if (date := parse_http_date(sent)) is None or date.year >= 9000:  # later, arithmetic could overflow
        return None
    cached_for = timedelta(seconds=int(age) if age.isdecimal() and len(age) < 10 else 0)
    return max(date, min(date + cached_for, datetime.now(UTC)))
