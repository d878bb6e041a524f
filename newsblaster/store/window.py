"""The part of the archive that a site with `site.days` publishes."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from newsblaster.store import editions
from newsblaster.store.archive import Archive, to_timestamp

MAX_STORY_AGE = timedelta(hours=48)  # up to which an edition lists a story that has nothing new
IN_WINDOW = "merged_into ISNULL AND (edition >= ? OR updated >= ?)"


class Window(NamedTuple):
    """The editions from a date on, and the stories that they can list. By default, that is everything."""

    first_day: str = ""
    updated_since: str = ""


def get(archive: Archive, days: int | None) -> Window:
    """Counts back from the latest edition and not from the clock, so a site without news keeps its pages."""
    dates = editions.get_dates(archive)
    if not days or not dates:
        return Window()
    first = next(
        day for day in dates if (date.fromisoformat(dates[-1]) - date.fromisoformat(day)).days < days
    )
    closed = datetime.fromisoformat(editions.get_closing_time(archive, first))
    return Window(first, to_timestamp(closed - MAX_STORY_AGE))


def has_story(archive: Archive, window: Window, story: int) -> bool:
    query = f"SELECT 1 FROM stories WHERE {IN_WINDOW} AND id = ?"
    return not window.first_day or bool(archive.value(query, *window, story))


def get_story_ids(archive: Archive, window: Window) -> set[int]:
    return set(archive.column(f"SELECT id FROM stories WHERE {IN_WINDOW}", *window))


def get_affected_story_ids(archive: Archive, old: Window, new: Window) -> set[int]:
    """Returns the stories that a move takes in or out, and those whose timelines lose or gain an edition."""
    before, after = get_story_ids(archive, old), get_story_ids(archive, new)
    with_timelines = archive.column(
        f"""SELECT id FROM stories WHERE {IN_WINDOW}
        AND EXISTS (SELECT 1 FROM articles WHERE story = stories.id AND edition >= ? AND edition < ?)""",
        *new,
        *sorted([old.first_day, new.first_day]),
    )
    return (before ^ after).union(with_timelines)
