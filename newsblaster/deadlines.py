"""When editions are due, for the scheduler and for the status report."""

from datetime import UTC, datetime, time, timedelta, tzinfo


def last_deadline(publish_at: time, zone: tzinfo, now: datetime) -> datetime:
    """Returns the latest publishing time that has passed. There is one a day, even when the clocks change."""
    today = now.astimezone(zone).date()
    deadlines = (
        datetime.combine(today - timedelta(days=back), publish_at, zone).astimezone(UTC) for back in range(3)
    )
    return next(deadline for deadline in deadlines if deadline <= now)
