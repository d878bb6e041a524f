"""Lays out a chart of articles over time, as one stack of outlets for each day or month."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

MIN_DAYS = 7
MAX_DAYS = 60  # longer coverage is shown by month
MAX_MONTHS = 36
MAX_OUTLETS = 5  # the rest share one series


class CoverageChart(NamedTuple):
    is_daily: bool
    outlets: list[str | None]  # None stands for all the others
    stacks: dict[str, list[int]]  # by period, oldest first: the number of articles of each of `outlets`

    @property
    def highest(self) -> int:
        return max(map(sum, self.stacks.values()))


def build_chart(daily_counts: Sequence[tuple[str, str, int]]) -> CoverageChart:
    """Takes (day, outlet, articles), oldest first."""
    first, last = (date.fromisoformat(daily_counts[end][0]) for end in (0, -1))
    is_daily = (last - first).days < MAX_DAYS
    periods = _days(first, last) if is_daily else _months(first, last)
    shown = [(day[: len(periods[0])], outlet, n) for day, outlet, n in daily_counts if day >= periods[0]]
    totals: Counter[str] = Counter()
    for _, outlet, count in shown:
        totals[outlet] += count
    outlets: list[str | None] = [outlet for outlet, _ in totals.most_common(MAX_OUTLETS + 1)]
    if len(totals) > len(outlets):
        outlets[-1] = None
    stacks = {period: [0] * len(outlets) for period in periods}
    for period, outlet, count in shown:
        stacks[period][outlets.index(outlet) if outlet in outlets else -1] += count
    return CoverageChart(is_daily, outlets, stacks)


def _days(first: date, last: date) -> list[str]:
    count = max((last - first).days + 1, MIN_DAYS)
    return [(last - timedelta(days=back)).isoformat() for back in reversed(range(count))]


def _months(first: date, last: date) -> list[str]:
    start, end = (12 * day.year + day.month - 1 for day in (first, last))
    return [f"{n // 12:04}-{n % 12 + 1:02}" for n in range(start, end + 1)[-MAX_MONTHS:]]
