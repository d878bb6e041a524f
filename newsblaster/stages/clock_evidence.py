"""Decides what time it is, from the system clock, the sources and the time of the last run."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from newsblaster.store.wrong_times import EARLIEST, TOLERANCE

MAX_GAP = timedelta(days=3)  # between runs, before the clock needs a source to confirm it


class ClockVerdict(NamedTuple):
    now: datetime
    is_confirmed: bool = False  # whether a source agrees with the system clock
    doubt: str = ""  # why the system clock is not trusted, for the user


@dataclass
class ClockEvidence:
    system_time: datetime  # at the start of the run
    last_run: datetime | None  # the time that the last run went by
    server_times: dict[str, datetime] = field(default_factory=dict)  # by host, also as of the start
    newest_article: datetime = EARLIEST  # of those that are not in the future
    has_future_article: bool = False

    def add_server_time(self, host: str, time: datetime, received: datetime) -> None:
        if time >= EARLIEST:
            self.server_times[host] = time - (received - self.system_time)

    def add_article_time(self, time: datetime) -> None:
        """Notes a date that a source gave. An old one cannot show that the clock is ahead."""
        if time <= self.system_time + TOLERANCE:
            self.newest_article = max(self.newest_article, time)
        else:
            self.has_future_article = True

    def judge(self) -> ClockVerdict:
        """Time goes back from the last run only if the clock and the sources agree that it must."""
        if not self.server_times:
            return self._judge_without_servers()
        verdict = self._vote()
        if verdict.is_confirmed or not self.last_run or verdict.now >= self.last_run - TOLERANCE:
            return verdict
        doubt = verdict.doubt or self._describe("the last run was on", self.last_run)
        return ClockVerdict(self._judge_without_servers().now, doubt=doubt)

    def _vote(self) -> ClockVerdict:
        """Each host and the clock have a vote. The last run has one, for the time that follows it soonest."""
        clock, servers = self.system_time, sorted(self.server_times.values())
        candidates = [clock, *servers] if clock >= EARLIEST else servers
        following = [time for time in candidates if self.last_run and time >= self.last_run - TOLERANCE]
        votes = [*candidates, *sorted(following)[:1]]
        now = max(candidates, key=lambda time: sum(_agree(time, vote) for vote in votes))  # first of equals
        if not _agree(now, clock):
            return ClockVerdict(now, doubt=self._describe("by the sources it is", now))
        is_confirmed = any(_agree(time, clock) for time in servers)
        if is_confirmed or servers[0] > clock:  # a clock that is slow deletes nothing early
            return ClockVerdict(clock, is_confirmed)
        return ClockVerdict(clock, doubt=self._describe("a source says that it is", servers[0]))

    def _judge_without_servers(self) -> ClockVerdict:
        """After a jump of the clock, time stays at the latest moment that is known to have come."""
        clock, last_run = self.system_time, self.last_run
        if self.newest_article > max(EARLIEST, clock - TOLERANCE) and not self.has_future_article:
            return ClockVerdict(clock, is_confirmed=True)
        if last_run is None and clock >= EARLIEST:
            return ClockVerdict(clock)
        known = max(last_run or EARLIEST, self.newest_article)
        if -TOLERANCE <= clock - known <= MAX_GAP:
            return ClockVerdict(clock)
        return ClockVerdict(known, doubt=self._describe("no source has confirmed a date since", known))

    def _describe(self, objection: str, time: datetime) -> str:
        return (
            f"The system clock says {self.system_time:%Y-%m-%d}, but {objection} {time:%Y-%m-%d}. "
            "Nothing is pruned until a crawl confirms the clock."
        )


def _agree(one: datetime, other: datetime) -> bool:
    return abs(one - other) <= TOLERANCE
