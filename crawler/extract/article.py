"""A page's markup, read as an article."""

from dataclasses import replace

from crawler.extract import facts
from crawler.extract.body import find_standfirst, find_text
from crawler.extract.column import find_column
from crawler.extract.frames import Frames
from crawler.extract.headline import Headline, find_headline
from crawler.extract.hints import FIGURE
from crawler.extract.layout import Box, Layout, Line
from crawler.extract.markup import is_cut_short, parse_html
from crawler.extract.metadata import Metadata
from crawler.extract.page import Image, Page
from crawler.extract.photos import declared_photo, pair_photos
from crawler.extract.pictures import find_candidates
from crawler.extract.published import find_published
from crawler.extract.verdict import rejection, without_prompts
from crawler.extract.walk import lay_out

HEADER_ABOVE, HEADER_BELOW = 5, 25  # the lines around the headline where a date or a byline may stand
LONGEST_GALLERY_INTRODUCTION = 2  # paragraphs


def extract(markup: bytes, url: str, content_type: str = "") -> Page:
    """Read a page. `url` may be empty, for a saved file; `content_type` is the HTTP header."""
    root = parse_html(markup, content_type)
    metadata = Metadata(root, url)
    layout = lay_out(root, metadata.claims_an_article)
    headline = find_headline(layout, metadata)
    text, photos = _contents(layout, headline, metadata)
    top = headline.box.start if headline.box else text[0].index if text else 0
    header = layout.lines[max(top - HEADER_ABOVE, 0) : top + HEADER_BELOW]
    page = Page(
        title=headline.text,
        published=find_published(metadata, layout, header),
        authors=facts.authors(metadata, header),
        language=facts.language(metadata, layout),
        section=facts.section(metadata),
        canonical=metadata.canonical,
        robots=(*metadata.tags["robots"], *metadata.tags["newsblaster"]),
        rejection="nested too deeply" if is_cut_short(root) else rejection(layout, text, photos, metadata),
    )
    if page.rejection:
        return page
    paragraphs = (line.text for line in without_prompts(text))
    return replace(page, text="\n".join(paragraphs), images=tuple(photos or declared_photo(metadata)))


def _contents(layout: Layout, headline: Headline, metadata: Metadata) -> tuple[list[Line], list[Image]]:
    column = find_column(layout, headline.box)
    text = find_text(layout, column, headline) if column else []
    standfirst = find_standfirst(layout, text, headline, metadata)
    text = standfirst + text
    surely_text = {line.index for line in column.paragraphs} if column else set()
    for line in standfirst:
        if metadata.is_description(line.text) and not line.box.context & FIGURE:
            surely_text.add(line.index)
    if headline.box:
        surely_text.add(headline.box.start)

    if column and text and len(column.paragraphs) > LONGEST_GALLERY_INTRODUCTION:
        root, start, end = column.root, min(text[0].index, *surely_text), text[-1].index + 1
    else:
        root = _surroundings(headline.box or (column.root if column else layout.boxes[0]))
        start = end = min(surely_text, default=0)
        end = text[-1].index + 1 if text else end
    candidates = find_candidates(layout, root, start, end, metadata)
    photos, captions = pair_photos(candidates, Frames(layout, candidates, surely_text))
    return [line for line in text if line not in captions], photos


def _surroundings(inner: Box) -> Box:
    """Where a gallery's photos may be, since it has too little text to mark them out."""
    return next(box for box in inner.outwards() if box.tag in ("article", "main") or not box.parent)
