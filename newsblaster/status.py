"""An installation's status, for its owner and for monitors."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from newsblaster.config import Config
from newsblaster.deadlines import last_deadline
from newsblaster.errors import did_you_mean
from newsblaster.store import (
    disk,
    editions,
    exports,
    names,
    notifications,
    pruning,
    runs,
    source_health,
    sources,
    stories,
)
from newsblaster.store.archive import Archive

LOW_SPACE_PROBLEM = "The disk is nearly full, so no articles, photos or pages are added until there is room."
UNREACHABLE_LIMIT_PROBLEM = (
    "Pruning cannot bring the size down to archive.max_gigabytes, so nothing is pruned for it. "
    "Raise the limit, or set site.days lower."
)
MAX_RUN_DELAY = timedelta(hours=3)
MAX_EDITION_AGE = timedelta(days=3)  # of its newest article; a weekend may pass without news


@dataclass(frozen=True)
class SystemStatus:
    problems: list[str]
    edition: str | None
    totals: dict[str, int]
    disk: disk.DiskUsage
    last_run: runs.StoredRun | None
    sources: list[source_health.SourceHealth]


def is_overdue(config: Config, archive: Archive, now: datetime) -> bool:
    if (first := runs.get_first_start(archive)) and now - MAX_RUN_DELAY < first <= now:
        return False  # a new site's first run has as long as any other
    deadline = last_deadline(config.schedule.publish_at, config.schedule.zone, now - MAX_RUN_DELAY)
    return runs.get_last_success(archive, "run", now) < deadline


def get_status(config: Config, archive: Archive, now: datetime) -> SystemStatus:
    last_run = next(iter(runs.get_recent(archive, 1)), None)
    newest = stories.get_newest_time(archive) or now
    usage = disk.get_usage(config, archive, now)
    excess = pruning.get_excess(config, archive, usage, now, usage.site)
    problems = {
        f"The edition is stale: its newest article is {(now - newest).days:,} days old.": now - newest
        > MAX_EDITION_AGE,
        "The nightly run is overdue.": is_overdue(config, archive, now),
        "The last run failed.": last_run and last_run.error and last_run.command in ("run", "crawl", "build"),
        (doubt := runs.get_clock_doubt(archive)): doubt,
        LOW_SPACE_PROBLEM: disk.is_low_on_space(config),
        UNREACHABLE_LIMIT_PROBLEM: not excess.is_reachable,
    }
    return SystemStatus(
        [problem for problem, present in problems.items() if present]
        + _find_delivery_problems(config)
        + _find_unknown_outlets(config, archive),
        editions.get_latest_date(archive),
        exports.count_totals(archive),
        usage,
        last_run,
        source_health.get_all(archive, config.sources, now),
    )


def _find_delivery_problems(config: Config) -> list[str]:
    records = notifications.load(config.data).destinations
    return [
        f"A digest or an alert is waiting for {destination.label}. {record.error}"
        for destination in config.notify.destinations
        if (record := records.get(destination.key)) and record.error
    ]


def _find_unknown_outlets(config: Config, archive: Archive) -> list[str]:
    """A followed outlet that is misspelled, or was renamed, would never match a story."""
    if not config.follow.outlets:
        return []
    known = {*sources.get_outlet_names(archive), *(source.name for source in config.sources)}
    keys = {names.make("outlet", name).key for name in known}
    return [
        f'follow.outlets has "{outlet}", which is no outlet’s name. {did_you_mean(outlet, known)}'.strip()
        for outlet in config.follow.outlets
        if names.make("outlet", outlet).key not in keys
    ]
