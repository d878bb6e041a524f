"""Builds the SVG shapes that highlight the region of each of a photo's keywords and relations."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from newsblaster.store.annotations import StoredRegions
from newsblaster.store.keywords import EffectiveKeyword

MAX_HIGHLIGHTS = 12  # the stylesheet has a rule for each
EDGE_OVERHANG = (
    3  # cells by which a shape goes past the photo's edge, where smoothing would otherwise round it off
)


class RegionHighlights(NamedTuple):
    width: int
    height: int
    shapes: list[str]  # SVG paths
    spots: dict[str, int]  # the index of a shape, by keyword or relation
    relations: list[str]


def build_highlights(regions: StoredRegions, keywords: Sequence[EffectiveKeyword]) -> RegionHighlights:
    """Returns the highlights of `keywords`. A keyword that the editor removed has no region or relation."""
    words = [keyword.word for keyword in keywords]
    relations = {
        f"{subject} {name} {other}": (subject, other)
        for subject, name, other in regions.relations
        if subject in words and other in words
    }
    named = {**{word: (word,) for word in words}, **relations}
    shapes = {name: shape for name, parts in named.items() if (shape := _shape(regions, parts))}
    return RegionHighlights(
        len(regions.rows[0]) if regions.rows else 0,
        len(regions.rows),
        list(shapes.values())[:MAX_HIGHLIGHTS],
        dict(zip(shapes, range(MAX_HIGHLIGHTS), strict=False)),
        list(relations),
    )


def _shape(regions: StoredRegions, words: Collection[str]) -> str:
    """Returns an SVG path over the words' regions, with a rectangle for each run of cells in a row."""
    if not any(inside := bytes(word in words for word in regions.words)):
        return ""
    rectangles = []
    for number, row in enumerate(regions.rows):
        top, bottom = _extend_at_edges(number, number + 1, len(regions.rows))
        for run in re.finditer(b"\x01+", row.translate(inside.ljust(256, b"\0"))):
            left, right = _extend_at_edges(*run.span(), len(row))
            rectangles.append(f"M{left} {top}H{right}V{bottom}H{left}z")
    return "".join(rectangles)


def _extend_at_edges(start: int, end: int, size: int) -> tuple[int, int]:
    return start - EDGE_OVERHANG * (start == 0), end + EDGE_OVERHANG * (end == size)
