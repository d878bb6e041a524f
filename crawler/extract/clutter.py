"""Correcting the hints: names mislead, and much clutter has no name."""

from collections.abc import Iterable

from crawler.extract.hints import BARRIER, CAPTION, ELSEWHERE, FIGURE, PAID, QUOTE
from crawler.extract.layout import HEADINGS, Box, Layout
from crawler.extract.prose import TEXT_TAGS, Totals, weigh

LONGEST_TEASER = 450
SINGLE_BLOCKS = HEADINGS | {"p", "li", "td", "tr"}


def mark_teasers(layout: Layout) -> None:
    """Boxes that are mostly links, or a linked heading with a blurb, lead elsewhere whatever their names."""
    lines = layout.lines
    length = Totals(len(line.text) for line in lines)
    linked = Totals(len(line.text) * line.linked for line in lines)
    headings = Totals(line.box.tag in HEADINGS for line in lines)
    linked_headings = Totals(line.linked > 0.8 and line.box.tag in HEADINGS for line in lines)
    for box in layout.boxes:
        if box.end - box.start < 2 or box.tag in SINGLE_BLOCKS or box.context & (CAPTION | QUOTE):
            continue
        is_card = (
            length[box] < LONGEST_TEASER and (headings if box.tag == "article" else linked_headings)[box]
        )
        if (is_card or linked[box] > 0.5 * length[box]) and not box.hints & FIGURE:
            box.hints |= ELSEWHERE


def mark_paywalls(layout: Layout) -> None:
    """A box called "paywall" is a barrier unless it is made of paragraphs."""
    boxes = [box for box in layout.boxes if box.hints & PAID and box.tag not in TEXT_TAGS]
    if boxes:
        length = Totals(line.size for line in layout.lines)
        prose = Totals(line.size if weigh(line) > 50 else 0 for line in layout.lines)
        for box in boxes:
            if prose[box] < 0.7 * length[box]:
                box.hints |= BARRIER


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
