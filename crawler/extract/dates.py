"""Dates as machines and people write them."""

from datetime import UTC, datetime

from dateutil.parser import parse


def parse_date(text: str) -> datetime | None:
    try:
        moment = parse(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
