"""Corrects the hints, since class names mislead and much clutter has no name."""

from collections.abc import Iterable

from crawler.extract.hints import BARRIER, CAPTION, FIGURE, PAYWALL, PROMOTION, QUOTE
from crawler.extract.layout import HEADINGS, Box, Layout
from crawler.extract.prose import TEXT_TAGS, PrefixSums, prose_weight

MAX_TEASER_LENGTH = 450
SINGLE_BLOCKS = HEADINGS | {"p", "li", "td", "tr"}


def mark_teasers(layout: Layout) -> None:
    """Marks boxes that are mostly links, or a linked heading with a blurb, as promotions of other pages."""
    lines = layout.lines
    length = PrefixSums(len(line.text) for line in lines)
    linked_length = PrefixSums(len(line.text) * line.link_density for line in lines)
    headings = PrefixSums(line.box.tag in HEADINGS for line in lines)
    linked_headings = PrefixSums(line.link_density > 0.8 and line.box.tag in HEADINGS for line in lines)
    for box in layout.boxes:
        if box.end - box.start < 2 or box.tag in SINGLE_BLOCKS or box.context & (CAPTION | QUOTE):
            continue
        is_card = length[box] < MAX_TEASER_LENGTH and (
            linked_headings[box]
            or (box.tag == "article" and headings[box] and box.element.find(".//a") is not None)
        )
        if (is_card or linked_length[box] > 0.5 * length[box]) and not box.hints & FIGURE:
            box.hints |= PROMOTION


def mark_paywalls(layout: Layout) -> None:
    """Marks a box called "paywall" as a barrier, unless it is made of paragraphs."""
    boxes = [box for box in layout.boxes if box.hints & PAYWALL and box.tag not in TEXT_TAGS]
    if boxes:
        length = PrefixSums(line.size for line in layout.lines)
        prose = PrefixSums(line.size if prose_weight(line) > 50 else 0 for line in layout.lines)
        for box in boxes:
            if prose[box] < 0.7 * length[box]:
                box.hints |= BARRIER


def clear_ancestor_hints(layout: Layout, trusted: Iterable[Box]) -> set[Box]:
    """Discards the hints of the trusted boxes and their ancestors, and returns all those boxes.

    A wrapper called "page-sidebar" or "paywall" that holds the article says nothing about its contents.
    """
    ancestors: set[Box] = set()
    for inner in trusted:
        for box in inner.self_and_ancestors():
            if box in ancestors:
                break
            ancestors.add(box)
    for box in layout.boxes:
        box.context = box.hints | box.parent.context if box.parent and box not in ancestors else 0
    return ancestors
