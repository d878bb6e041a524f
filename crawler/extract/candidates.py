"""Finds the images on a page that may belong to the article."""

import re
from dataclasses import dataclass
from itertools import islice

from crawler.extract.hints import BYLINE, CAPTION, COMMENTS, DATE, FIGURE, PLAYER, PROMOTION, WIDGET
from crawler.extract.image_urls import ImageUrls, file_name, image_urls, photo_key
from crawler.extract.layout import Box, ImageElement, Layout
from crawler.extract.markup import absolute_url, clean_text
from crawler.extract.metadata import PageMetadata

ENLARGEMENT = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b|^javascript:|/(?:photos?|attachment|media)/", re.I)
PIXELS = re.compile(r"(\d{1,5})(?:px)?")
LINES_ABOVE = 12  # from the headline up to the lead photo


@dataclass(frozen=True, slots=True)
class ImageCandidate:
    box: Box
    urls: ImageUrls
    alt: str
    key: str  # equal for duplicates of one photo
    is_lead: bool  # named in the page's metadata as the article's own
    needs_caption: bool  # stands below the text, where a bare image is seldom the article's


def find_candidates(
    layout: Layout, root: Box, start: int, end: int, metadata: PageMetadata
) -> list[ImageCandidate]:
    """Returns the images in `root`, those beside it between lines `start` and `end`, and figures below."""
    lead_names = {file_name(absolute_url(metadata.base, url)) for url in metadata.images}
    inside = {root}
    for box in layout.boxes:
        if box.parent in inside:
            inside.add(box)
    article = next((box for box in root.self_and_ancestors() if box.tag in ("article", "main")), root)
    found: list[ImageCandidate] = []
    for image in layout.images:
        box = image.box
        if not start - LINES_ABOVE <= box.start <= max(end + 3, article.end) or _is_small(box):
            continue
        is_within = start <= box.start and (box.start < end or box in inside)
        is_bare_figure = box.context & (FIGURE | WIDGET) == FIGURE
        is_just_above = is_bare_figure and start - LINES_ABOVE // 2 <= box.start < start
        is_below = is_bare_figure and not (is_within or image.link) and end <= box.start < article.end
        may_be_lead = box.start <= max(end + 3, root.end)
        if not (may_be_lead or is_below) or not (urls := image_urls(box.element, metadata.base)):
            continue
        is_lead = may_be_lead and file_name(urls.widest) in lead_names
        is_placed = is_within or is_just_above or is_below
        if is_lead or (is_placed and not _belongs_elsewhere(image, layout, metadata)):
            alt = clean_text(box.element.get("alt", ""))
            is_duplicate = found and _repeats(box, alt, found[-1])
            key = found[-1].key if is_duplicate else photo_key(urls.widest)
            found.append(ImageCandidate(box, urls, alt, key, is_lead, is_below and not is_lead))
    return found


def _is_small(box: Box) -> bool:
    """Returns whether the image's declared size is that of an icon, an author's portrait or a divider."""
    sides = (PIXELS.fullmatch(box.element.get(side, "")) for side in ("width", "height"))
    width, height = (int(side[1]) if side else 0 for side in sides)
    is_lazy = any(name.endswith(("srcset", "-src")) for name in box.element.attrib)
    if width < 20 and height < 20 and (is_lazy or (width != height and box.context & FIGURE)):
        return False  # an aspect ratio, or the size of a placeholder
    return (0 < width <= 160 and height <= 200) or 0 < height < 60 or 0 < 5 * height < width


def _belongs_elsewhere(image: ImageElement, layout: Layout, metadata: PageMetadata) -> bool:
    if image.box.context & (PROMOTION | COMMENTS | BYLINE | PLAYER):
        return True
    if not image.link or ENLARGEMENT.search(image.link) or _has_plain_caption(image.box, layout):
        return False
    paths = (url.partition("?")[0].rstrip("/") for url in (metadata.url, metadata.canonical))
    own_urls = tuple(path for path in paths if path.count("/") > 2)  # not a home page
    return not absolute_url(metadata.base, image.link).startswith(own_urls)


def _has_plain_caption(box: Box, layout: Layout) -> bool:
    """Tells a photo that links to its source from a teaser, whose words are part of its link."""
    figure = next((outer for outer in islice(box.self_and_ancestors(), 4) if outer.tag == "figure"), None)
    lines = layout.lines[figure.start : min(figure.end, figure.start + 4)] if figure else []
    is_card = any(line.link_density > 0.5 or line.box.context & (BYLINE | DATE) for line in lines)
    return not is_card and any(line.box.context & CAPTION for line in lines)


def _repeats(box: Box, alt: str, previous: ImageCandidate) -> bool:
    """Returns whether the image repeats the previous one, for another screen size or as a fallback."""
    if box.start != previous.box.start:
        return False
    if previous.box in islice(box.self_and_ancestors(), 8):  # A custom element wraps its own image.
        return True
    around, around_previous = (list(islice(image.self_and_ancestors(), 4)) for image in (box, previous.box))
    if box.tag != previous.box.tag:  # One of the two elements enlarges the other.
        return box.parent in around_previous[:2] or previous.box.parent in around[:2]
    fallbacks = [outer for outer in around + around_previous if outer.tag == "noscript"]
    if len(fallbacks) == 1:
        return fallbacks[0].parent in around and fallbacks[0].parent in around_previous
    is_same_image = bool(alt) and alt == previous.alt and box.parent is previous.box.parent
    return is_same_image and bool(box.context & FIGURE)
