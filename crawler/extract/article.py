"""Runs the steps of extraction, from a page's markup to its article."""

from dataclasses import replace

from crawler.extract import fields
from crawler.extract.body import find_standfirst, find_text
from crawler.extract.candidates import find_candidates
from crawler.extract.column import find_column
from crawler.extract.frames import CaptionFinder
from crawler.extract.headline import Headline, find_headline
from crawler.extract.hints import FIGURE
from crawler.extract.layout import Box, Layout, Line
from crawler.extract.markup import is_truncated, parse_html
from crawler.extract.metadata import PageMetadata
from crawler.extract.photos import declared_photo, pair_photos
from crawler.extract.published import find_published
from crawler.extract.records import ArticleImage, ExtractedArticle
from crawler.extract.rejection import find_rejection, without_prompts
from crawler.extract.walk import build_layout

HEADER_ABOVE, HEADER_BELOW = 5, 25  # lines from the headline to a date or a byline
MAX_GALLERY_PARAGRAPHS = 2  # A page with no more paragraphs than this may be a gallery.


def extract(markup: bytes, url: str, content_type: str = "") -> ExtractedArticle:
    """Extracts a page's article. `url` may be empty, for a saved file; `content_type` is the HTTP header."""
    root = parse_html(markup, content_type)
    metadata = PageMetadata(root, url)
    layout = build_layout(root, metadata.declares_article)
    headline = find_headline(layout, metadata)
    text, photos = _find_text_and_photos(layout, headline, metadata)
    top = headline.box.start if headline.box else text[0].index if text else 0
    header = layout.lines[max(top - HEADER_ABOVE, 0) : top + HEADER_BELOW]
    published, precision = find_published(metadata, layout, header)
    article = ExtractedArticle(
        title=headline.text,
        published=published,
        precision=precision,
        authors=fields.find_authors(metadata, header),
        language=fields.find_language(metadata, layout),
        section=fields.find_section(metadata),
        canonical=metadata.canonical,
        robots=(*metadata.tags["robots"], *metadata.tags["newsblaster"]),
        rejection="nested too deeply"
        if is_truncated(root)
        else find_rejection(layout, text, photos, metadata),
    )
    if article.rejection:
        return article
    paragraphs = (line.text for line in without_prompts(text))
    return replace(article, text="\n".join(paragraphs), images=tuple(photos or declared_photo(metadata)))


def _find_text_and_photos(
    layout: Layout, headline: Headline, metadata: PageMetadata
) -> tuple[list[Line], list[ArticleImage]]:
    column = find_column(layout, headline.box)
    text = find_text(layout, column, headline) if column else []
    standfirst = find_standfirst(layout, text, headline, metadata)
    text = standfirst + text
    certain_text = {line.index for line in column.paragraphs} if column else set()
    for line in standfirst:
        if metadata.is_description(line.text) and not line.box.context & FIGURE:
            certain_text.add(line.index)
    if headline.box:
        certain_text.add(headline.box.start)

    if column and text and len(column.paragraphs) > MAX_GALLERY_PARAGRAPHS:
        root, start, end = column.root, min(text[0].index, *certain_text), text[-1].index + 1
    else:
        root = _gallery_root(headline.box or (column.root if column else layout.boxes[0]))
        start = end = min(certain_text, default=0)
        end = text[-1].index + 1 if text else end
    candidates = find_candidates(layout, root, start, end, metadata)
    photos, captions = pair_photos(candidates, CaptionFinder(layout, candidates, certain_text))
    return [line for line in text if line not in captions], photos


def _gallery_root(inner: Box) -> Box:
    """Returns the box to search for a gallery's photos, as a gallery has too little text to locate them."""
    return next(box for box in inner.self_and_ancestors() if box.tag in ("article", "main") or not box.parent)
