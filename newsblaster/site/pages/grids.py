"""Renders the photo grids."""

import json
from collections.abc import Mapping
from statistics import mode
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.name_listings import has_grid, is_name_listing, listing_name
from newsblaster.site.pages.photo_index import get_outlets
from newsblaster.site.pagination import category_listings, get_pages
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.photo_tiles import Tile
from pipeline.classify.records import Task

DEFAULT_TAB_TASK = "event"
BY_DAY = "by-day"  # marks a tile with each day that it ran; a day has no pages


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
    # Counts and outlets are only on the pages that any photo's change renders again. Others fetch outlets.
    shows_counts = boundary == paths.NEWEST and listing in category_listings(tasks)
    return RenderedFiles(
        context.render_page(
            "photos/grid.html",
            paths.grid(listing, boundary),
            listing=listing,
            heading=_heading(context, listing, tiles),
            tiles=[_display_tile(tile, listing) for tile in tiles],
            span=neighbours,
            rows=rows,
            counts=context.listing_counts if shows_counts else None,
            facets=[task for task in tasks.values() if _is_facet(task, rows)],
            outlets=get_outlets(context) if shows_counts else {},
        )
    )


def render_page_list(context: RenderContext, listing: str) -> RenderedFiles:
    """Renders the JSON that the narrowing script reads: each page, newest first.

    A page's photos were first seen between "from" and "to", and ran between the two days in "ran".
    """
    if not _exists(context, listing):
        return RenderedFiles()
    pages = [
        {
            "page": paths.grid(listing, boundary),
            "from": neighbours.older[:10],
            "to": boundary[:10],
            "ran": photo_tiles.get_day_span(context.manifest, listing, neighbours.older, boundary),
        }
        for boundary, neighbours in reversed(get_pages(context.manifest, listing).items())
    ]
    return RenderedFiles({f"{paths.grid_folder(listing)}pages.json": json.dumps(pages).encode()})


def _display_tile(tile: Tile, listing: str) -> tuple[DisplayPhoto, list[str]]:
    """Returns the photo and what scripts narrow it by. An outlet's grid goes by that outlet's own use."""
    display_photo = DisplayPhoto(*tile.display_photo)
    if use := tile.outlet_uses.get(listing):
        display_photo = display_photo.attributed(use.attribution)
    return display_photo, [*tile.listings, *(f"{BY_DAY}/{day}" for day in tile.days_in(listing))]


def _exists(context: RenderContext, listing: str) -> bool:
    if is_name_listing(listing):
        return has_grid(context.manifest, listing)
    return listing in context.listing_counts or listing in category_listings(context.config.tasks)


def _heading(context: RenderContext, listing: str, tiles: list[Tile]) -> str:
    group, _, key = listing.partition("/")
    translator = context.translator
    if task := context.config.tasks.get(group):
        names = {category.id: translator.category(category.name) for category in task.categories}
        name = names.get(key) or translator.gettext("not sure")
        is_clear_alone = not task.parent and key not in (paths.UNSURE, "other")
        return name if is_clear_alone else f"{translator.category(task.name)}: {name}"
    if is_name_listing(listing):  # spelled as on this page, so that no other page's change outdates it
        return listing_name(context, listing, mode(tile.names[listing] for tile in tiles))
    if group == paths.BY_MONTH:
        return translator.month(key)
    return context.outlets.get(key, key) if group == paths.BY_OUTLET else translator.gettext("Photos")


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
