"""Splits each listing of photos into pages, so that a change to the listing touches few of them.

Numbered pages would all shift whenever a photo was added or removed. Instead a page is named after its
boundary, the highest sort key that it may hold. As in a B-tree, a page is split when it grows too large and
merged with the next when it becomes too small.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildManifest
from pipeline.classify.records import Task

PAGE_SIZE = 60  # photos; a page holds from 0.5 to 1.5 times as many


class PageNeighbours(NamedTuple):
    """The boundaries of the pages on either side of a page, or "" where there is none."""

    older: str
    newer: str


def get_pages(manifest: BuildManifest, listing: str) -> dict[str, PageNeighbours]:
    """Returns the neighbours of each page of a listing by its boundary, oldest page first."""
    boundaries = [*photo_tiles.get_page_boundaries(manifest, listing), paths.NEWEST]
    return dict(zip(boundaries, map(PageNeighbours, ["", *boundaries], [*boundaries[1:], ""]), strict=True))


def category_listings(tasks: Mapping[str, Task]) -> list[str]:
    """Returns the listings that have a page even while they are empty."""
    labelled = [
        f"{task.id}/{label}"
        for task in tasks.values()
        if task.subject != "article"
        for label in (*task.labels, paths.UNSURE)
    ]
    return [paths.ALL_PHOTOS, *labelled]


def repaginate(manifest: BuildManifest, listing: str, sort_keys: Iterable[str]) -> set[str]:
    """Repaginates around changed sort keys. Returns the boundaries of changed, new and removed pages."""
    before = get_pages(manifest, listing)
    old = list(before)
    touched = {old[bisect_left(old, sort_key)] for sort_key in sort_keys}
    new: list[str] = []
    too_small = False
    for boundary in old:
        if too_small or boundary in touched:
            touched.add(boundary)
            page_keys = photo_tiles.get_sort_keys(manifest, listing, new[-1] if new else "", boundary)
            if (too_small := len(page_keys) < PAGE_SIZE // 2) and boundary == paths.NEWEST and new:
                new.pop()
                page_keys = photo_tiles.get_sort_keys(manifest, listing, new[-1] if new else "", boundary)
            new += page_keys[PAGE_SIZE - 1 : -(PAGE_SIZE // 2) : PAGE_SIZE]
        if not too_small and boundary != paths.NEWEST:
            new.append(boundary)
    photo_tiles.set_page_boundaries(manifest, listing, new)
    return touched | {boundary for boundary, _ in before.items() ^ get_pages(manifest, listing).items()}
