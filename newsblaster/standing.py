"""How an installation stands, for its owner and for monitors."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from newsblaster.config import Config
from newsblaster.schedule import last_deadline
from newsblaster.store import editions, exports, runs, sources, space
from newsblaster.store.archive import Archive

TIME_FOR_A_RUN = timedelta(hours=3)


@dataclass(frozen=True)
class Standing:
    problems: list[str]
    edition: str | None
    totals: dict[str, int]
    disk: space.DiskUse
    last_run: runs.Run | None
    sources: list[sources.Health]


def is_overdue(config: Config, archive: Archive, now: datetime) -> bool:
    return runs.last_success(archive, "run", now) < last_deadline(config.schedule, now - TIME_FOR_A_RUN)


def standing_of(config: Config, archive: Archive, now: datetime) -> Standing:
    last_run = next(iter(runs.recent(archive, 1)), None)
    problems = {
        "The nightly run is overdue.": is_overdue(config, archive, now),
        "The last run failed.": last_run and last_run.error and last_run.command in ("run", "crawl", "build"),
        "The disk is nearly full, so photo downloads are paused.": space.is_short_of_space(config, archive),
    }
    return Standing(
        [problem for problem, present in problems.items() if present],
        editions.latest(archive),
        exports.totals(archive),
        space.disk_use(archive, now),
        last_run,
        sources.health(archive, config.sources),
    )
