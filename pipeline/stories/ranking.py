"""Ranks the stories on a page."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import fmean

HALF_FRESH_AT = timedelta(hours=18)


def importance(outlets: int, published: Sequence[datetime], now: datetime) -> float:
    """Returns the number of a story's independent outlets, times the mean freshness of its articles.

    Freshness holds up through an edition's own day and then falls steeply. The mean is taken so that one late
    article does not bring yesterday's big story back to the top.
    """
    freshness = [1 / (1 + max((now - time) / HALF_FRESH_AT, 0) ** 4) for time in published]
    return outlets * fmean(freshness or [0])
