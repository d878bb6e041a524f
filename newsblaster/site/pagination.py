"""Cuts each listing of photos into pages, so that a change to it touches few of them.

Numbered pages would all shift whenever a photo came or went. Here a page is named for its "cut", the newest
place that it may hold, and is split or joined to the next when it grows too large or small, as in a B-tree.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildManifest
from pipeline.classify.records import Task

PAGE_SIZE = 60  # photos; a page holds from half as many to half as many again


class PageNeighbours(NamedTuple):
    """A page's neighbours, by their cuts."""

    older: str
    newer: str


def get_pages(manifest: BuildManifest, listing: str) -> dict[str, PageNeighbours]:
    """By cut, oldest first."""
    cuts = [*photo_tiles.get_page_boundaries(manifest, listing), paths.NEWEST]
    return dict(zip(cuts, map(PageNeighbours, ["", *cuts], [*cuts[1:], ""]), strict=True))


def category_listings(tasks: Mapping[str, Task]) -> list[str]:
    """Those that have a page even while they are empty."""
    labelled = [f"{task.id}/{label}" for task in tasks.values() for label in (*task.labels, paths.UNSURE)]
    return [paths.ALL_PHOTOS, *labelled]


def repaginate(manifest: BuildManifest, listing: str, places: Iterable[str]) -> set[str]:
    """Gives the cuts of the pages that have changed, come or gone, now that these places have."""
    before = get_pages(manifest, listing)
    old = list(before)
    touched = {old[bisect_left(old, place)] for place in places}
    new: list[str] = []
    too_small = False
    for cut in old:
        if too_small or cut in touched:
            touched.add(cut)
            held = photo_tiles.get_sort_keys(manifest, listing, new[-1] if new else "", cut)
            if (too_small := len(held) < PAGE_SIZE // 2) and cut == paths.NEWEST and new:
                new.pop()
                held = photo_tiles.get_sort_keys(manifest, listing, new[-1] if new else "", cut)
            new += held[PAGE_SIZE - 1 : -(PAGE_SIZE // 2) : PAGE_SIZE]
        if not too_small and cut != paths.NEWEST:
            new.append(cut)
    photo_tiles.set_page_boundaries(manifest, listing, new)
    return touched | {cut for cut, _ in before.items() ^ get_pages(manifest, listing).items()}
