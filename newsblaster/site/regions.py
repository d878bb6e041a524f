"""Builds the SVG shapes that highlight the region of each of a photo's keywords and relations."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from newsblaster.store.annotations import StoredRegions
from newsblaster.store.keywords import EffectiveKeyword

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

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
    cells = _solid_cells(regions, [keyword.word for keyword in keywords])
    relations = {
        f"{subject} {name} {other}": cells[subject] | cells[other]
        for subject, name, other in regions.relations
        if subject in cells and other in cells
    }
    shapes = {name: _shape(region) for name, region in (cells | relations).items()}
    return RegionHighlights(
        len(regions.rows[0]) if regions.rows else 0,
        len(regions.rows),
        list(shapes.values())[:MAX_HIGHLIGHTS],
        dict(zip(shapes, range(MAX_HIGHLIGHTS), strict=False)),
        list(relations),
    )


def _solid_cells(regions: StoredRegions, words: Sequence[str]) -> dict[str, "NDArray[np.bool_]"]:
    """Returns the cells of each word that has a solid region. A stored mask may hold slivers."""
    if not (named := [word for word in words if word in regions.words]):
        return {}
    import numpy as np

    from pipeline.annotate.default.shapes import solid_parts

    mask = np.array([np.frombuffer(row, np.uint8) for row in regions.rows])
    cells = {word: solid_parts(np.array([name == word for name in regions.words])[mask]) for word in named}
    return {word: region for word, region in cells.items() if region.any()}


def _shape(region: "NDArray[np.bool_]") -> str:
    """Returns an SVG path over a region, with a rectangle for each run of cells in a row."""
    rectangles = []
    for number, row in enumerate(region):
        top, bottom = _extend_at_edges(number, number + 1, len(region))
        for run in re.finditer(b"\x01+", row.tobytes()):
            left, right = _extend_at_edges(*run.span(), len(row))
            rectangles.append(f"M{left} {top}H{right}V{bottom}H{left}z")
    return "".join(rectangles)


def _extend_at_edges(start: int, end: int, size: int) -> tuple[int, int]:
    return start - EDGE_OVERHANG * (start == 0), end + EDGE_OVERHANG * (end == size)
