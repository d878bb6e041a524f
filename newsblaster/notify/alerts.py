"""Finds the problems that the owner should hear of, and writes the alert."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from newsblaster.config import Config
from newsblaster.errors import hide_passwords
from newsblaster.notify.message import Group, Item, Message
from newsblaster.status import LOW_SPACE_PROBLEM
from newsblaster.store import disk, runs, source_health
from newsblaster.store.archive import Archive
from newsblaster.store.source_health import SourceHealth

MIN_OUTAGE = timedelta(hours=6)  # so that one failed poll alerts nobody


def find_problems(config: Config, archive: Archive, now: datetime) -> dict[str, str]:
    """Returns each problem's description under a key that stays the same for as long as it lasts."""
    problems = {}
    for source in source_health.get_all(archive, config.active_sources, now):
        if cause := _find_cause(source, now):
            address = source.url.partition("?")[0]  # a query may hold a token
            problems[source.url] = f"The source {source.name} ({address}) has stopped working: {cause}"
    if disk.is_low_on_space(config):
        problems["disk"] = LOW_SPACE_PROBLEM
    if doubt := runs.get_clock_doubt(archive):
        problems["clock"] = doubt
    return problems


def _find_cause(source: SourceHealth, now: datetime) -> str | None:
    is_down = not source.last_success or now - datetime.fromisoformat(source.last_success) >= MIN_OUTAGE
    return (source.last_error if is_down else None) or source.warning


def write_alert(config: Config, problems: Iterable[str]) -> Message:
    items = [Item(hide_passwords(problem)) for problem in problems]
    return Message(f"{config.site.title} needs attention", [Group("", items)])
