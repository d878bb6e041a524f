"""The pages of photos."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.listings import category_listings, spans
from newsblaster.site.pictures import Picture
from newsblaster.site.press import Press, Sheets
from newsblaster.site.templating import month
from newsblaster.store.reading import catalogue
from pipeline.categorize.records import Task

BROWSED_FIRST = "event"


class Row(NamedTuple):
    """A row of tabs."""

    task: Task
    above: str  # the listing that it subdivides
    chosen: str | None


def grid(press: Press, key: str) -> Sheets:
    listing, cut = key.split()
    tasks = press.config.tasks
    if not _exists(press, listing) or (span := spans(press.ledger, listing).get(cut)) is None:
        return Sheets()
    tiles = catalogue.tiles(press.ledger, listing, span.older, cut)
    rows = _rows(tasks, listing)
    # Counts, and the outlets to pick from, are only on the pages that any photo's change renders again.
    is_hub = cut == paths.NEWEST and listing in category_listings(tasks)
    return Sheets(
        press.page(
            "photos/grid.html",
            paths.grid(listing, cut),
            listing=listing,
            heading=_heading(press, listing),
            tiles=[(Picture(*tile.picture), tile.listings) for tile in tiles],
            span=span,
            rows=rows,
            counts=press.counts if is_hub else None,
            facets=[task for task in tasks.values() if _narrows(task, rows)],
            outlets=_outlets(press) if is_hub else {},
        )
    )


def listing_pages(press: Press, listing: str) -> Sheets:
    """For the script that narrows a grid: each page with the dates between which it lies, newest first."""
    if not _exists(press, listing):
        return Sheets()
    pages = [
        {"page": paths.grid(listing, cut), "from": span.older[:10], "to": cut[:10]}
        for cut, span in reversed(spans(press.ledger, listing).items())
    ]
    return Sheets({f"{paths.grid_folder(listing)}pages.json": json.dumps(pages).encode()})


def photo_index(press: Press, _: str) -> Sheets:
    months = sorted(_keys(press, paths.BY_MONTH), reverse=True)
    values = {"counts": press.counts, "outlets": _outlets(press), "months": months}
    return Sheets(press.page("photos/index.html", "photos/browse.html", **values))


def _exists(press: Press, listing: str) -> bool:
    return listing in press.counts or listing in category_listings(press.config.tasks)


def _keys(press: Press, group: str) -> list[str]:
    return [listing.partition("/")[2] for listing in press.counts if listing.startswith(f"{group}/")]


def _outlets(press: Press) -> dict[str, str]:
    """The names of those that have photos, by slug."""
    return {slug: press.outlets.get(slug, slug) for slug in _keys(press, paths.BY_OUTLET)}


def _heading(press: Press, listing: str) -> str:
    group, _, key = listing.partition("/")
    if task := press.config.tasks.get(group):
        name = next((category.name for category in task.categories if category.id == key), "not sure")
        return f"{task.name}: {name}" if task.parent or key in (paths.UNSURE, "other") else name
    if group == paths.BY_MONTH:
        return month(key)
    return _outlets(press)[key] if group == paths.BY_OUTLET else "Photos"


def _rows(tasks: Mapping[str, Task], listing: str) -> list[Row]:
    """The way down to a listing, and then the tasks that subdivide it."""
    group, _, key = listing.partition("/")
    if group not in tasks:
        return [Row(tasks[BROWSED_FIRST], paths.ALL_PHOTOS, None)]
    rows = [Row(task, listing, None) for task in tasks.values() if task.parent == (group, key)]
    step: tuple[str, str] | None = (group, key)
    while step:
        task = tasks[step[0]]
        rows.insert(0, Row(task, "/".join(task.parent) if task.parent else paths.ALL_PHOTOS, step[1]))
        step = task.parent
    return rows


def _narrows(task: Task, rows: list[Row]) -> bool:
    return task.parent is None and task.id != rows[0].task.id
