"""Renders the photo grids, and the index of them."""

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

DEFAULT_TAB_TASK = "event"


class TabRow(NamedTuple):
    """A row of tabs."""

    task: Task
    above: str  # the listing that it subdivides
    chosen: str | None


def render_grid(context: RenderContext, key: str) -> RenderedFiles:
    listing, boundary = key.split()
    tasks = context.config.tasks
    if (
        not _exists(context, listing)
        or (neighbours := get_pages(context.manifest, listing).get(boundary)) is None
    ):
        return RenderedFiles()
    tiles = photo_tiles.get_range(context.manifest, listing, neighbours.older, boundary)
    rows = _tab_rows(tasks, listing)
    # Counts, and the outlets to pick from, are only on the pages that any photo's change renders again.
    shows_counts = boundary == paths.NEWEST and listing in category_listings(tasks)
    return RenderedFiles(
        context.render_page(
            "photos/grid.html",
            paths.grid(listing, boundary),
            listing=listing,
            heading=_heading(context, listing),
            tiles=[(DisplayPhoto(*tile.display_photo), tile.listings) for tile in tiles],
            span=neighbours,
            rows=rows,
            counts=context.listing_counts if shows_counts else None,
            facets=[task for task in tasks.values() if _is_facet(task, rows)],
            outlets=_outlets(context) if shows_counts else {},
        )
    )


def render_page_list(context: RenderContext, listing: str) -> RenderedFiles:
    """Renders the JSON that the filtering script reads: each page with its date range, newest first."""
    if not _exists(context, listing):
        return RenderedFiles()
    pages = [
        {"page": paths.grid(listing, boundary), "from": neighbours.older[:10], "to": boundary[:10]}
        for boundary, neighbours in reversed(get_pages(context.manifest, listing).items())
    ]
    return RenderedFiles({f"{paths.grid_folder(listing)}pages.json": json.dumps(pages).encode()})


def render_photo_index(context: RenderContext, _: str) -> RenderedFiles:
    months = sorted(_keys(context, paths.BY_MONTH), reverse=True)
    values = {"counts": context.listing_counts, "outlets": _outlets(context), "months": months}
    return RenderedFiles(context.render_page("photos/index.html", "photos/browse.html", **values))


def _exists(context: RenderContext, listing: str) -> bool:
    return listing in context.listing_counts or listing in category_listings(context.config.tasks)


def _keys(context: RenderContext, group: str) -> list[str]:
    return [
        listing.partition("/")[2] for listing in context.listing_counts if listing.startswith(f"{group}/")
    ]


def _outlets(context: RenderContext) -> dict[str, str]:
    """Returns the names of the outlets that have photos, by slug."""
    return {slug: context.outlets.get(slug, slug) for slug in _keys(context, paths.BY_OUTLET)}


def _heading(context: RenderContext, listing: str) -> str:
    group, _, key = listing.partition("/")
    if task := context.config.tasks.get(group):
        name = next((category.name for category in task.categories if category.id == key), "not sure")
        return f"{task.name}: {name}" if task.parent or key in (paths.UNSURE, "other") else name
    if group == paths.BY_MONTH:
        return month(key)
    return _outlets(context)[key] if group == paths.BY_OUTLET else "Photos"


def _tab_rows(tasks: Mapping[str, Task], listing: str) -> list[TabRow]:
    """Returns a row of tabs for each task on the way down to a listing, and for each of its subtasks."""
    group, _, key = listing.partition("/")
    if group not in tasks:
        return [TabRow(tasks[DEFAULT_TAB_TASK], paths.ALL_PHOTOS, None)]
    rows = [TabRow(task, listing, None) for task in tasks.values() if task.parent == (group, key)]
    step: tuple[str, str] | None = (group, key)
    while step:
        task = tasks[step[0]]
        rows.insert(0, TabRow(task, "/".join(task.parent) if task.parent else paths.ALL_PHOTOS, step[1]))
        step = task.parent
    return rows


def _is_facet(task: Task, rows: list[TabRow]) -> bool:
    return task.subject != "article" and task.parent is None and task.id != rows[0].task.id
