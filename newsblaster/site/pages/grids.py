"""The pages of photos."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.pagination import category_listings, get_pages
from newsblaster.site.templating import month
from newsblaster.store.manifest import photo_tiles
from pipeline.classify.records import Task

BROWSED_FIRST = "event"


class TabRow(NamedTuple):
    """A row of tabs."""

    task: Task
    above: str  # the listing that it subdivides
    chosen: str | None


def render_grid(context: RenderContext, key: str) -> RenderedFiles:
    listing, cut = key.split()
    tasks = context.config.tasks
    if not _exists(context, listing) or (span := get_pages(context.manifest, listing).get(cut)) is None:
        return RenderedFiles()
    tiles = photo_tiles.get_range(context.manifest, listing, span.older, cut)
    rows = _rows(tasks, listing)
    # Counts, and the outlets to pick from, are only on the pages that any photo's change renders again.
    is_hub = cut == paths.NEWEST and listing in category_listings(tasks)
    return RenderedFiles(
        context.page(
            "photos/grid.html",
            paths.grid(listing, cut),
            listing=listing,
            heading=_heading(context, listing),
            tiles=[(DisplayPhoto(*tile.picture), tile.listings) for tile in tiles],
            span=span,
            rows=rows,
            counts=context.counts if is_hub else None,
            facets=[task for task in tasks.values() if _narrows(task, rows)],
            outlets=_outlets(context) if is_hub else {},
        )
    )


def render_page_list(context: RenderContext, listing: str) -> RenderedFiles:
    """For the script that narrows a grid: each page with the dates between which it lies, newest first."""
    if not _exists(context, listing):
        return RenderedFiles()
    pages = [
        {"page": paths.grid(listing, cut), "from": span.older[:10], "to": cut[:10]}
        for cut, span in reversed(get_pages(context.manifest, listing).items())
    ]
    return RenderedFiles({f"{paths.grid_folder(listing)}pages.json": json.dumps(pages).encode()})


def render_photo_index(context: RenderContext, _: str) -> RenderedFiles:
    months = sorted(_keys(context, paths.BY_MONTH), reverse=True)
    values = {"counts": context.counts, "outlets": _outlets(context), "months": months}
    return RenderedFiles(context.page("photos/index.html", "photos/browse.html", **values))


def _exists(context: RenderContext, listing: str) -> bool:
    return listing in context.counts or listing in category_listings(context.config.tasks)


def _keys(context: RenderContext, group: str) -> list[str]:
    return [listing.partition("/")[2] for listing in context.counts if listing.startswith(f"{group}/")]


def _outlets(context: RenderContext) -> dict[str, str]:
    """The names of those that have photos, by slug."""
    return {slug: context.outlets.get(slug, slug) for slug in _keys(context, paths.BY_OUTLET)}


def _heading(context: RenderContext, listing: str) -> str:
    group, _, key = listing.partition("/")
    if task := context.config.tasks.get(group):
        name = next((category.name for category in task.categories if category.id == key), "not sure")
        return f"{task.name}: {name}" if task.parent or key in (paths.UNSURE, "other") else name
    if group == paths.BY_MONTH:
        return month(key)
    return _outlets(context)[key] if group == paths.BY_OUTLET else "Photos"


def _rows(tasks: Mapping[str, Task], listing: str) -> list[TabRow]:
    """The way down to a listing, and then the tasks that subdivide it."""
    group, _, key = listing.partition("/")
    if group not in tasks:
        return [TabRow(tasks[BROWSED_FIRST], paths.ALL_PHOTOS, None)]
    rows = [TabRow(task, listing, None) for task in tasks.values() if task.parent == (group, key)]
    step: tuple[str, str] | None = (group, key)
    while step:
        task = tasks[step[0]]
        rows.insert(0, TabRow(task, "/".join(task.parent) if task.parent else paths.ALL_PHOTOS, step[1]))
        step = task.parent
    return rows


def _narrows(task: Task, rows: list[TabRow]) -> bool:
    return task.parent is None and task.id != rows[0].task.id
