"""Cuts each listing of photos into pages, so that a change to it touches few of them.

Numbered pages would all shift whenever a photo came or went. Here a page is named for its "cut", the newest
place that it may hold, and is split or joined to the next when it grows too large or small, as in a B-tree.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.store.reading import catalogue
from newsblaster.store.reading.ledger import Ledger
from pipeline.categorize.records import Task

PAGE = 60  # photos; a page holds from half as many to half as many again


class Span(NamedTuple):
    """A page's neighbours, by their cuts."""

    older: str
    newer: str


def spans(ledger: Ledger, listing: str) -> dict[str, Span]:
    """By cut, oldest first."""
    cuts = [*catalogue.cuts(ledger, listing), paths.NEWEST]
    return dict(zip(cuts, map(Span, ["", *cuts], [*cuts[1:], ""]), strict=True))


def category_listings(tasks: Mapping[str, Task]) -> list[str]:
    """Those that have a page even while they are empty."""
    labelled = [f"{task.id}/{label}" for task in tasks.values() for label in (*task.labels, paths.UNSURE)]
    return [paths.ALL_PHOTOS, *labelled]


def recut(ledger: Ledger, listing: str, places: Iterable[str]) -> set[str]:
    """Gives the cuts of the pages that have changed, come or gone, now that these places have."""
    before = spans(ledger, listing)
    old = list(before)
    touched = {old[bisect_left(old, place)] for place in places}
    new: list[str] = []
    too_small = False
    for cut in old:
        if too_small or cut in touched:
            touched.add(cut)
            held = catalogue.places(ledger, listing, new[-1] if new else "", cut)
            if (too_small := len(held) < PAGE // 2) and cut == paths.NEWEST and new:
                new.pop()
                held = catalogue.places(ledger, listing, new[-1] if new else "", cut)
            new += held[PAGE - 1 : -(PAGE // 2) : PAGE]
        if not too_small and cut != paths.NEWEST:
            new.append(cut)
    catalogue.set_cuts(ledger, listing, new)
    return touched | {cut for cut, _ in before.items() ^ spans(ledger, listing).items()}
