"""Which pictures on a page belong to the article."""

import re
from dataclasses import dataclass
from itertools import islice

from crawler.extract.hints import BYLINE, CAPTION, COMMENTS, DATE, ELSEWHERE, FIGURE, PLAYER, WIDGET
from crawler.extract.layout import Box, Layout, Picture
from crawler.extract.markup import absolute, plain
from crawler.extract.metadata import Metadata
from crawler.extract.sources import best_source, file_name, identity

ENLARGEMENT = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b|^javascript:|/(?:photos?|attachment|media)/", re.I)
PIXELS = re.compile(r"(\d{1,5})(?:px)?")
LINES_ABOVE = 12  # how far above the headline the lead photo may stand


@dataclass(frozen=True, slots=True)
class Candidate:
    box: Box
    url: str
    alt: str
    photo: str  # the same for copies of one photo
    is_lead: bool  # the page names it as the article's photo


def find_candidates(layout: Layout, root: Box, start: int, end: int, metadata: Metadata) -> list[Candidate]:
    """The pictures in `root`, and those beside it between lines `start` and `end`."""
    leads = {file_name(absolute(metadata.base, url)) for url in metadata.images}
    inside = {root}
    for box in layout.boxes:
        if box.parent in inside:
            inside.add(box)
    found: list[Candidate] = []
    for picture in layout.pictures:
        box = picture.box
        if not start - LINES_ABOVE <= box.start <= max(end + 3, root.end) or _is_small(box):
            continue
        if not (url := best_source(box.element, metadata.base)):
            continue
        is_lead = file_name(url) in leads
        is_within = start <= box.start and (box.start < end or box in inside)
        is_bare_figure = box.context & (FIGURE | WIDGET) == FIGURE
        is_just_above = is_bare_figure and start - LINES_ABOVE // 2 <= box.start < start
        if is_lead or ((is_within or is_just_above) and not _leads_away(picture, layout, metadata)):
            alt = plain(box.element.get("alt", ""))
            is_copy = found and _repeats(box, alt, found[-1])
            found.append(Candidate(box, url, alt, found[-1].photo if is_copy else identity(url), is_lead))
    return found


def _is_small(box: Box) -> bool:
    """Whether it is declared to be the size of an icon, a portrait beside a name, or a rule."""
    sides = (PIXELS.fullmatch(box.element.get(side, "")) for side in ("width", "height"))
    width, height = (int(side[1]) if side else 0 for side in sides)
    is_lazy = any(name.endswith(("srcset", "-src")) for name in box.element.attrib)
    if width < 20 and height < 20 and (is_lazy or (width != height and box.context & FIGURE)):
        return False  # an aspect ratio, or the size of a placeholder
    return (0 < width <= 160 and height <= 200) or 0 < height < 60 or 0 < 5 * height < width


def _leads_away(picture: Picture, layout: Layout, metadata: Metadata) -> bool:
    if picture.box.context & (ELSEWHERE | COMMENTS | BYLINE | PLAYER):
        return True
    if not picture.link or ENLARGEMENT.search(picture.link) or _has_plain_caption(picture.box, layout):
        return False
    paths = (url.partition("?")[0].rstrip("/") for url in (metadata.url, metadata.canonical))
    here = tuple(path for path in paths if path.count("/") > 2)  # not a home page
    return not absolute(metadata.base, picture.link).startswith(here)


def _has_plain_caption(box: Box, layout: Layout) -> bool:
    """A teaser's words are part of its link. Those of a photo that links to its source are not."""
    figure = next((outer for outer in islice(box.outwards(), 4) if outer.tag == "figure"), None)
    lines = layout.lines[figure.start : min(figure.end, figure.start + 4)] if figure else []
    is_card = any(line.linked > 0.5 or line.box.context & (BYLINE | DATE) for line in lines)
    return not is_card and any(line.box.context & CAPTION for line in lines)


def _repeats(box: Box, alt: str, previous: Candidate) -> bool:
    """Whether it is the picture before it over again, for another screen size or for want of scripts."""
    if box.start != previous.box.start:
        return False
    if previous.box in islice(box.outwards(), 8):  # a custom element that wraps its image
        return True
    around, around_previous = (list(islice(picture.outwards(), 4)) for picture in (box, previous.box))
    if box.tag != previous.box.tag:  # one that enlarges an image
        return box.parent in around_previous[:2] or previous.box.parent in around[:2]
    fallbacks = [outer for outer in around + around_previous if outer.tag == "noscript"]
    if len(fallbacks) == 1:
        return fallbacks[0].parent in around and fallbacks[0].parent in around_previous
    is_twin = bool(alt) and alt == previous.alt and box.parent is previous.box.parent
    return is_twin and bool(box.context & FIGURE)
