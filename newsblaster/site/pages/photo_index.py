"""Renders the index of the photo grids, the lists of names, and the page of a reader's selection."""

import json
from collections.abc import Iterable
from pathlib import Path

from newsblaster.site import paths
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.name_links import build_country_links
from newsblaster.site.name_listings import NameListing, get_name_listings

NAMES_PER_PAGE = 300


def render_photo_index(context: RenderContext, _: str) -> RenderedFiles:
    outlets = get_outlets(context)
    names = {kind: get_name_listings(context, group) for kind, group in paths.NAME_GROUPS.items()}
    files = context.render_page(
        "photos/index.html",
        "photos/browse.html",
        counts=context.listing_counts,
        outlets=outlets,
        months=sorted(_keys(context, paths.BY_MONTH), reverse=True),
        names=names,
        countries=build_country_links(context),
    )
    files |= context.render_page("photos/selection.html", "photos/selection.html")
    files |= _render_choices(paths.BY_OUTLET, outlets.items())
    for kind, entries in names.items():
        files |= _render_choices(paths.NAME_GROUPS[kind], ((entry.key, entry.name) for entry in entries))
        files |= _render_name_list(context, kind, entries)
    return RenderedFiles(files)


def get_outlets(context: RenderContext) -> dict[str, str]:
    """Returns the names of the outlets that have photos, by slug."""
    return {slug: context.outlets.get(slug, slug) for slug in _keys(context, paths.BY_OUTLET)}


def _keys(context: RenderContext, group: str) -> list[str]:
    return [
        listing.partition("/")[2] for listing in context.listing_counts if listing.startswith(f"{group}/")
    ]


def _render_choices(group: str, choices: Iterable[tuple[str, str]]) -> dict[str, bytes]:
    """Renders the keys and names that the narrowing script offers for a group of listings."""
    return {f"photos/{group}.json": json.dumps(list(choices)).encode()}


def _render_name_list(
    context: RenderContext, kind: str, entries: list[NameListing]
) -> dict[str, bytes | Path]:
    parts = {
        paths.name_list(kind, number): entries[start : start + NAMES_PER_PAGE]
        for number, start in enumerate(range(0, len(entries), NAMES_PER_PAGE), 1)
    }
    return {
        path: context.render("photos/names.html", path, kind=kind, entries=part, parts=parts)
        for path, part in parts.items()
    }
