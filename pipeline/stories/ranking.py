"""The order of stories on a page."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import fmean

HALF_LIFE = timedelta(hours=12)


def importance(outlets: int, published: Sequence[datetime], now: datetime) -> float:
    """A story's independent outlets, times the mean freshness of its articles.

    The mean is taken so that one late article does not bring yesterday's whole crowd back to the top.
    """
    freshness = [0.5 ** max((now - moment) / HALF_LIFE, 0) for moment in published]
    return outlets * fmean(freshness or [0])
