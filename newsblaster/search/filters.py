"""Reads a search's filters as people type them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from newsblaster.config import Config
from newsblaster.config.tasks import require_label, require_task
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError, did_you_mean
from newsblaster.identifiers import slug
from newsblaster.store import sources
from newsblaster.store.archive import Archive
from newsblaster.store.filters import SearchFilters

YEARS = range(1900, 3000)


def parse_filters(
    config: Config,
    archive: Archive,
    labels: Iterable[str],
    outlet: str,
    first_day: str,
    last_day: str,
    language: str = "",
) -> SearchFilters:
    """Parses filters. Labels are TASK=LABEL; days are in the site's time zone, and both are included."""
    pairs = list(dict.fromkeys(_parse_label(config, label) for label in labels))
    since = _midnight(config, _parse_day(first_day)) if first_day else None
    before = _midnight(config, _parse_day(last_day) + timedelta(days=1)) if last_day else None
    if since and before and since >= before:
        raise InputError(f"The first day, {first_day}, is after the last, {last_day}.")
    return SearchFilters(
        tuple(pair for pair in pairs if config.tasks[pair[0]].subject == "photo"),
        tuple(pair for pair in pairs if config.tasks[pair[0]].subject == "story"),
        _find_outlets(archive, outlet) if outlet else (),
        since,
        before,
        (_parse_language(language),) if language else (),
    )


def _parse_label(config: Config, typed: str) -> tuple[str, str]:
    name, is_pair, label = typed.partition("=")
    if not is_pair:
        raise InputError(f'"{typed[:MAX_QUOTED_LENGTH]}" is not a task and a label, such as event=disaster.')
    task = require_task(config.tasks, name)
    if task.subject == "article":
        raise InputError(f"{task.id} is a task for articles, and cannot narrow a search or an export.")
    return task.id, require_label(task, label)


def _find_outlets(archive: Archive, typed: str) -> tuple[str, ...]:
    known = sources.get_outlet_names(archive)
    if not (found := tuple(name for name in known if slug(name) == slug(typed))):
        raise InputError(
            f'The archive has no outlet "{typed[:MAX_QUOTED_LENGTH]}". {did_you_mean(typed, known)}'.strip()
        )
    return found


def _parse_language(typed: str) -> str:
    if not (code := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", typed.strip().lower())):
        raise InputError(f'"{typed[:MAX_QUOTED_LENGTH]}" is not the code of a language, such as de.')
    return code[1]


def _parse_day(typed: str) -> date:
    try:
        day = date(*map(int, typed.replace("/", "-").replace(".", "-").split("-")))
    except (TypeError, ValueError, OverflowError):
        day = date.min
    if day.year not in YEARS:
        raise InputError(
            f'"{typed[:MAX_QUOTED_LENGTH]}" is not a day with its year first, such as 2024-01-31.'
        )
    return day


def _midnight(config: Config, day: date) -> datetime:
    return datetime.combine(day, time(), config.schedule.zone)
