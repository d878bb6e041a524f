"""When editions are due, for the scheduler and for the status report."""

from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta, tzinfo


def last_deadline(publish_at: Iterable[time], zone: tzinfo, now: datetime) -> datetime:
    """Returns the latest publishing time that has passed. Each counts once a day, also as clocks change."""
    today = now.astimezone(zone).date()
    deadlines = (
        datetime.combine(today - timedelta(days=back), time_of_day, zone).astimezone(UTC)
        for time_of_day in publish_at
        for back in range(3)
    )
    return max(deadline for deadline in deadlines if deadline <= now)
