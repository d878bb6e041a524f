"""Sets a run's time by the evidence so far, and corrects the times that a wrong clock has left."""

from datetime import UTC, datetime

from crawler.records import SourceListed
from crawler.urls import host_of
from newsblaster.stages.clock_evidence import ClockEvidence
from newsblaster.stages.context import RunContext
from newsblaster.store import regrouping, runs, wrong_times


def check_clock(context: RunContext) -> None:
    """Starts to check `context.now`, which is the system's time. Call it before the run is recorded."""
    context.clock = ClockEvidence(context.now, runs.get_last_time(context.archive))
    _set_time(context, context.clock)


def note_listing_time(context: RunContext, listed: SourceListed) -> None:
    if context.clock and listed.server_time:
        context.clock.add_server_time(host_of(listed.source), listed.server_time, datetime.now(UTC))
    note_article_times(context, *(listed.stats.dates if listed.stats else ()))


def note_article_times(context: RunContext, *times: datetime) -> None:
    if context.clock:
        for time in times:
            context.clock.add_article_time(time)
        _set_time(context, context.clock)


def correct_stored_times(context: RunContext) -> None:
    if context.clock and context.clock.judge().is_confirmed:
        archive, last_date = context.archive, context.config.edition_date(context.now + wrong_times.TOLERANCE)
        with regrouping.lock(archive), archive.transaction():
            wrong_times.correct(archive, context.now, last_date)


def _set_time(context: RunContext, evidence: ClockEvidence) -> None:
    context.now, _, context.stats.clock_doubt = evidence.judge()
    context.stats.assumed_time = context.now.isoformat(timespec="seconds")
