"""Decides whether a page is an article, and if not, what it is."""

from crawler.extract.hints import BARRIER, WIDGET
from crawler.extract.layout import Layout, Line
from crawler.extract.metadata import PageMetadata
from crawler.extract.notices import prompt_kind, without_prompts
from crawler.extract.prose import prose_weight, total_size
from crawler.extract.records import ArticleImage

MIN_ARTICLE_LENGTH = 100  # A page that declares itself an article may be shorter.
MIN_EXCERPT_LENGTH = 250  # text left beside a prompt
MIN_TEASERS = 4


def find_rejection(
    layout: Layout, text: list[Line], photos: list[ArticleImage], metadata: PageMetadata
) -> str:
    """Returns why the page is not an article, or "" if it is one."""
    if layout.lines and layout.boxes[0].element.find("*/*") is None:
        return "not HTML"  # There is only the <html> and <body> that the parser puts around any bytes.
    if not metadata.article and _is_index(layout, text, metadata):
        return "section index"
    if sum(bool(photo.caption) for photo in photos) > 1:
        return ""  # A gallery needs no text.
    kept = without_prompts(text)
    if len(kept) < len(text) and total_size(kept) < max(MIN_EXCERPT_LENGTH, total_size(text) / 2):
        return next(filter(None, map(prompt_kind, text)))
    if total_size(kept) >= MIN_ARTICLE_LENGTH:
        return ""
    if metadata.declares_article and (kept or any(photo.caption for photo in photos)):
        return ""
    notices = (
        line
        for line in layout.lines
        if line.box.context & (BARRIER | WIDGET) != WIDGET and prose_weight(line)
    )
    return next(filter(None, map(prompt_kind, notices)), "no article text")


def _is_index(layout: Layout, text: list[Line], metadata: PageMetadata) -> bool:
    """Returns whether the page is linked headlines, with little text but the blurb under each."""
    teasers = {line.index for line in layout.lines if line.link_density > 0.8 and line.size > 25}
    if len(teasers) < MIN_TEASERS:
        return False
    blurbs = [
        line for line in text if line.size < 500 and not teasers.isdisjoint(range(line.index - 3, line.index))
    ]
    if len(blurbs) >= MIN_TEASERS and total_size(blurbs) > 0.7 * total_size(text):
        return not metadata.tag("article:published_time")
    return total_size(text) < MIN_EXCERPT_LENGTH and not metadata.declares_article and len(text) < 2
