"""Finds the lines of a page that are the article's text."""

import re

from crawler.extract.column import MAX_HEADER_LINES, ArticleColumn
from crawler.extract.headline import Headline
from crawler.extract.hints import CAPTION, CREDIT, FIGURE, NOT_TEXT, PLAYER, QUOTE, STANDFIRST
from crawler.extract.layout import HEADINGS, Layout, Line
from crawler.extract.metadata import PageMetadata
from crawler.extract.prose import TEXT_TAGS, container_of, prose_weight, template_key

# This matches the start of a line such as "Read more: ...".
CROSS_REFERENCE = re.compile(r"[>»►▶→➤👉]|(?:\S+ ){0,3}\S* ?[:|]")
SIGN_OFF = re.compile(
    r"\b(?:follow|subscribe|sign up|newsletter|e-?mail|click|join|whatsapp|telegram)\b|@\w", re.I
)


def find_text(layout: Layout, column: ArticleColumn, headline: Headline) -> list[Line]:
    """Returns the column's paragraphs, subheadings, lists and quotations."""
    start = column.root.start
    if headline.box and headline.box.end <= column.paragraphs[len(column.paragraphs) // 2].index:
        start = max(start, headline.box.end)
    containers = {template_key(container_of(line)) for line in column.paragraphs}
    blocks = {template_key(line.box) for line in column.paragraphs}

    def is_text(line: Line) -> bool:
        box = line.box
        excluded = NOT_TEXT & ~PLAYER if box.context & QUOTE else NOT_TEXT  # An embed may hold a quoted post.
        if box.context & excluded or _is_cross_reference(line) or line.text == headline.text:
            return False
        if box.context & QUOTE:
            return True
        container = container_of(line)
        if container in column.ancestors or template_key(container) in containers:
            return (
                box.tag != "div"
                or box in column.ancestors
                or template_key(box) in blocks
                or prose_weight(line) > 0
            )
        return not box.context & FIGURE and (
            prose_weight(line) > 1 or (box.tag in TEXT_TAGS and box.tag != "p")
        )

    lines = list(filter(is_text, layout.lines[start : column.root.end]))
    while len(lines) > 1 and _is_trailing_clutter(lines[-1], column):
        lines.pop()
    return lines


def _is_cross_reference(line: Line) -> bool:
    if line.link_density > 0.8 and not line.text.endswith("."):
        return True
    return line.link_density > 0.5 and bool(CROSS_REFERENCE.match(line.text[:60]))


def _is_trailing_clutter(line: Line, column: ArticleColumn) -> bool:
    if line.box.context & QUOTE:
        return False
    if (
        line.box.tag in HEADINGS
        or line.link_density > 0.5
        or (line.link_density and SIGN_OFF.search(line.text))
    ):
        return True
    return container_of(line) not in column.ancestors and not prose_weight(line)


def find_standfirst(
    layout: Layout, text: list[Line], headline: Headline, metadata: PageMetadata
) -> list[Line]:
    """Returns the introduction between the headline and the text."""
    end = text[0].index if text else len(layout.lines)
    start = headline.box.end if headline.box else max(end - 10, 0)
    seen = {headline.text, *(line.text for line in text)}
    found = []
    for line in layout.lines[start : min(end, start + MAX_HEADER_LINES)]:
        context = line.box.context
        if line.text in seen or line.link_density > 0.5 or line.size < 15 or context & (CAPTION | CREDIT):
            continue
        looks_like_standfirst = context & STANDFIRST or (prose_weight(line) > 50 and not context & FIGURE)
        if (looks_like_standfirst and not context & NOT_TEXT) or metadata.is_description(line.text):
            found.append(line)
            seen.add(line.text)
    return found
