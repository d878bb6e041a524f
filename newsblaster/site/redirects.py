"""Finds where to redirect a grid or a name's page that has left a site with `site.days`.

These pages are made from the manifest, which holds only the window. The server's search covers the archive.
"""

import re
from calendar import monthrange
from urllib.parse import urlencode

from newsblaster.site import paths
from newsblaster.site.context import RenderContext
from newsblaster.store import keywords, names

NAME_PAGE = re.compile(rf"({names.PERSON}|{names.PLACE})/([^/]+)\.html")
GRID_PAGE = re.compile(r"photos/(?:([^/]+/[^/]+)/)?(?:index|[0-9][0-9-]+p[0-9a-f]+)\.html")
MONTH = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])")
NAME_KINDS = {group: kind for kind, group in paths.NAME_GROUPS.items()}


def find_redirect(context: RenderContext, path: str) -> str | None:
    """Returns the address of a grid's first page, or else of a search for the page's subject."""
    query = None
    if name := NAME_PAGE.fullmatch(path):
        query = _query_for_name(context, name[1], name[2])
    elif grid := GRID_PAGE.fullmatch(path):
        listing = grid[1] or paths.ALL_PHOTOS
        if listing in context.listing_counts and (context.config.output / paths.grid(listing)).exists():
            return paths.grid(listing)
        query = _query_for_listing(context, listing)
    return f"search.html?{urlencode(query)}" if query else None


def _query_for_listing(context: RenderContext, listing: str) -> dict[str, str] | None:
    group, _, key = listing.partition("/")
    if group in NAME_KINDS:
        return _query_for_name(context, NAME_KINDS[group], key)
    if (word := paths.keyword_of(listing)) and keywords.is_valid(word):
        return {"q": word}
    if group == paths.BY_OUTLET and key in context.outlets:
        return {group: key}
    if group == paths.BY_MONTH and (month := MONTH.fullmatch(key)):
        return {"from-date": f"{key}-01", "to-date": f"{key}-{monthrange(int(month[1]), int(month[2]))[1]}"}
    return None


def _query_for_name(context: RenderContext, kind: str, key: str) -> dict[str, str] | None:
    if (spelling := names.get_spelling(context.archive, kind, key)) == key:  # the archive has no such name
        return None
    return {"q": spelling.partition(", ")[0]}  # A text seldom gives a place with its country.
