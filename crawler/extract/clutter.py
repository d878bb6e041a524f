"""Correcting the hints: names mislead, and much clutter has no name."""

from collections.abc import Iterable

from crawler.extract.hints import CAPTION, ELSEWHERE, FIGURE, QUOTE
from crawler.extract.layout import HEADINGS, Box, Layout
from crawler.extract.prose import Totals

LONGEST_TEASER = 450
SINGLE_BLOCKS = HEADINGS | {"p", "li", "td", "tr"}


def mark_teasers(layout: Layout) -> None:
    """Boxes that are mostly links, or a linked heading with a blurb, lead elsewhere whatever their names."""
    lines = layout.lines
    length = Totals(len(line.text) for line in lines)
    linked = Totals(len(line.text) * line.linked for line in lines)
    linked_headings = Totals(line.linked > 0.8 and line.box.tag in HEADINGS for line in lines)
    for box in layout.boxes:
        if box.end - box.start < 2 or not linked[box] or box.tag in SINGLE_BLOCKS:
            continue
        if box.context & (CAPTION | QUOTE) or box.hints & FIGURE:
            continue
        is_card = length[box] < LONGEST_TEASER and (linked_headings[box] or box.tag == "article")
        if is_card or linked[box] > 0.5 * length[box]:
            box.hints |= ELSEWHERE


def vouch_for(layout: Layout, trusted: Iterable[Box]) -> set[Box]:
    """Discard the hints of these boxes and all around them, and return that spine.

    A wrapper called "page-sidebar" or "paywall" that holds the article says nothing about its contents.
    """
    spine: set[Box] = set()
    for inner in trusted:
        for box in inner.outwards():
            if box in spine:
                break
            spine.add(box)
    for box in layout.boxes:
        box.context = box.hints | box.parent.context if box.parent and box not in spine else 0
    return spine
