"""Runs the steps of extraction, from a page's markup to its article."""

from dataclasses import replace
from datetime import datetime

from crawler.extract import fields
from crawler.extract.access import remove_subscriber_parts
from crawler.extract.body import find_standfirst, find_text
from crawler.extract.candidates import find_candidates
from crawler.extract.column import find_column
from crawler.extract.corrections import has_correction
from crawler.extract.dates import latest_time
from crawler.extract.declared_text import declared_text
from crawler.extract.frames import CaptionFinder
from crawler.extract.genres import find_genre_hints
from crawler.extract.headline import Headline, find_headline
from crawler.extract.hints import FIGURE
from crawler.extract.interstitials import find_redirect, is_challenge, is_script_shell
from crawler.extract.layout import Box, Layout, Line
from crawler.extract.live import may_be_live
from crawler.extract.markup import clean_text, is_truncated, parse_html
from crawler.extract.metadata import PageMetadata
from crawler.extract.notices import without_pitches, without_prompts
from crawler.extract.photos import declared_photo, pair_photos
from crawler.extract.plain_captions import find_plain_captions
from crawler.extract.published import find_published
from crawler.extract.records import ArticleImage, ExtractedArticle
from crawler.extract.rejection import MIN_EXCERPT_LENGTH, find_rejection
from crawler.extract.walk import build_layout

HEADER_ABOVE, HEADER_BELOW = 5, 25  # lines from the headline to a date or a byline
MAX_GALLERY_PARAGRAPHS = 2  # A page with no more paragraphs than this may be a gallery.


def extract(
    markup: bytes,
    url: str,
    content_type: str = "",
    is_own_copy: bool = False,
    server_time: datetime | None = None,
) -> ExtractedArticle:
    """Extracts a page's article. `url` may be empty, for a saved file; `content_type` is the HTTP header.

    Subscribers' text is left out, unless the page `is_own_copy`: one that the user saved, to read privately.
    """
    root = parse_html(markup, content_type)
    metadata = PageMetadata(root, url)
    has_subscriber_parts = not is_own_copy and remove_subscriber_parts(root, metadata)
    is_live = may_be_live(metadata)
    # A live page's posts look like the teasers that pruning skips.
    layout = build_layout(root, metadata.declares_article and not is_live)
    headline = find_headline(layout, metadata)
    text, photos = _find_text_and_photos(layout, headline, metadata, is_live)
    top = headline.box.start if headline.box else text[0].index if text else 0
    header = layout.lines[max(top - HEADER_ABOVE, 0) : top + HEADER_BELOW]
    published, precision = find_published(metadata, layout, header, latest_time(server_time))
    article = ExtractedArticle(
        title=headline.text,
        published=published,
        precision=precision,
        authors=fields.find_authors(metadata, header),
        language=fields.find_language(metadata, layout),
        section=fields.find_section(metadata),
        canonical=metadata.canonical,
        robots=(*metadata.tags["robots"], *metadata.tags["newsblaster"]),
        has_correction=has_correction(layout, text, metadata),
        genre_hints=find_genre_hints(metadata, headline.box),
    )
    if is_truncated(root):
        return replace(article, rejection="nested too deeply")
    rejection = find_rejection(layout, text, photos, metadata)
    paragraphs = [] if rejection else [line.text for line in without_pitches(without_prompts(text))]
    if has_subscriber_parts and not paragraphs:  # The description is the part that is offered to everyone.
        description = clean_text(metadata.tag("og:description", "description"))
        paragraphs, rejection = ([description], "") if description else ([], "paywall prompt")
    elif declared := declared_text(paragraphs, layout, metadata):
        paragraphs, rejection = declared, ""

    redirect = find_redirect(metadata, has_article=sum(map(len, paragraphs)) >= MIN_EXCERPT_LENGTH)
    if is_challenge(layout, metadata, not rejection) or (not redirect and is_script_shell(layout, metadata)):
        return replace(article, rejection=rejection or "error page", robots=(), is_challenge=True)
    if rejection:
        return replace(article, rejection=rejection, redirect=redirect)
    images = tuple(photos or declared_photo(metadata))
    return replace(article, text="\n".join(paragraphs), images=images, redirect=redirect)


def _find_text_and_photos(
    layout: Layout, headline: Headline, metadata: PageMetadata, is_live: bool
) -> tuple[list[Line], list[ArticleImage]]:
    column = find_column(layout, headline.box, is_live)
    text = find_text(layout, column, headline) if column else []
    standfirst = find_standfirst(layout, text, headline, metadata)
    text = standfirst + text
    plain_captions = find_plain_captions(layout, column.paragraphs if column else [])
    certain_text = {line.index for line in column.paragraphs} - plain_captions if column else set()
    for line in standfirst:
        if metadata.is_description(line.text) and not line.box.context & FIGURE:
            certain_text.add(line.index)
    if headline.box:
        certain_text.add(headline.box.start)

    if column and text and len(column.paragraphs) > MAX_GALLERY_PARAGRAPHS:
        root, start, end = column.root, min({text[0].index, *certain_text}), text[-1].index + 1
    else:
        root = _gallery_root(headline.box or (column.root if column else layout.boxes[0]))
        start = end = min(certain_text, default=0)
        end = text[-1].index + 1 if text else end
    candidates = find_candidates(layout, root, start, end, metadata)
    finder = CaptionFinder(layout, candidates, certain_text, plain_captions)
    photos, captions = pair_photos(candidates, finder, metadata)
    return [line for line in text if line not in captions], photos


def _gallery_root(inner: Box) -> Box:
    """Returns the box to search for a gallery's photos, as a gallery has too little text to locate them."""
    return next(box for box in inner.self_and_ancestors() if box.tag in ("article", "main") or not box.parent)
