"""Reads an article's text from its JSON-LD, for a page that leaves it to its scripts to show."""

from html import unescape

from crawler.extract.access import is_for_subscribers
from crawler.extract.fragments import fragment_text
from crawler.extract.hints import PAYWALL
from crawler.extract.layout import Layout
from crawler.extract.markup import normalize_text
from crawler.extract.metadata import PageMetadata
from crawler.extract.notices import prompt_kind

MAX_STUB_LENGTH = 600  # A page that shows more letters than this shows its article.


def declared_text(shown: list[str], layout: Layout, metadata: PageMetadata) -> list[str]:
    """Returns the paragraphs of a free body that is much longer than the text shown, or else none."""
    length = sum(map(len, shown))
    if length > MAX_STUB_LENGTH:
        return []
    nodes = (metadata.article, *metadata.parts(metadata.article, "liveBlogUpdate"))
    body = "\n".join(text for node in nodes if isinstance(text := node.get("articleBody"), str))
    if len(body) <= 2 * length or _is_withheld(layout, metadata):
        return []
    markup = unescape(body) if "&lt;" in body else body
    paragraphs = fragment_text(markup if "</p>" in markup else markup.replace("\n", "<br>")).splitlines()
    words = normalize_text(" ".join(paragraphs))
    return paragraphs and [text for text in shown if normalize_text(text) not in words] + paragraphs


def _is_withheld(layout: Layout, metadata: PageMetadata) -> bool:
    """Looks for any sign that the text is missing on purpose, since not every paywall is declared."""
    return (
        is_for_subscribers(metadata)
        or bool(layout.boxes[0].element.xpath("boolean(//@data-nosnippet)"))
        or any(box.hints & PAYWALL for box in layout.boxes)
        or any(prompt_kind(line) == "paywall prompt" for line in layout.lines)
    )
