"""Which lines of a page are the article's text."""

import re

from crawler.extract.column import Column
from crawler.extract.headline import Headline
from crawler.extract.hints import CAPTION, CREDIT, FIGURE, NOT_TEXT, PLAYER, QUOTE, STANDFIRST
from crawler.extract.layout import HEADINGS, Layout, Line
from crawler.extract.metadata import Metadata
from crawler.extract.prose import TEXT_TAGS, holder, kind, weigh

SIGNPOST = re.compile(r"[>»►▶→➤👉]|(?:\S+ ){0,3}\S* ?[:|]")  # as in "Read more: ..."
SIGN_OFF = re.compile(
    r"\b(?:follow|subscribe|sign up|newsletter|e-?mail|click|join|whatsapp|telegram)\b|@\w", re.I
)
LINES_IN_A_HEADER = 60


def find_text(layout: Layout, column: Column, headline: Headline) -> list[Line]:
    """The column's paragraphs, subheadings, lists and quotations."""
    start = column.root.start
    if headline.box and headline.box.end <= column.paragraphs[len(column.paragraphs) // 2].index:
        start = max(start, headline.box.end)
    containers = {kind(holder(line)) for line in column.paragraphs}
    blocks = {kind(line.box) for line in column.paragraphs}

    def is_text(line: Line) -> bool:
        box = line.box
        unwanted = NOT_TEXT & ~PLAYER if box.context & QUOTE else NOT_TEXT  # a quoted post, in an embed
        if box.context & unwanted or _is_signpost(line) or line.text == headline.text:
            return False
        if box.context & QUOTE:
            return True
        container = holder(line)
        if container in column.spine or kind(container) in containers:
            return box.tag != "div" or box in column.spine or kind(box) in blocks or weigh(line) > 0
        return not box.context & FIGURE and (weigh(line) > 1 or (box.tag in TEXT_TAGS and box.tag != "p"))

    lines = list(filter(is_text, layout.lines[start : column.root.end]))
    while len(lines) > 1 and _is_afterword(lines[-1], column):
        lines.pop()
    return lines


def _is_signpost(line: Line) -> bool:
    if line.linked > 0.8 and not line.text.endswith("."):
        return True
    return line.linked > 0.5 and bool(SIGNPOST.match(line.text[:60]))


def _is_afterword(line: Line, column: Column) -> bool:
    if line.box.context & QUOTE:
        return False
    if line.box.tag in HEADINGS or line.linked > 0.5 or (line.linked and SIGN_OFF.search(line.text)):
        return True
    return holder(line) not in column.spine and not weigh(line)


def find_standfirst(layout: Layout, text: list[Line], headline: Headline, metadata: Metadata) -> list[Line]:
    """The introduction between the headline and the text."""
    end = text[0].index if text else len(layout.lines)
    start = headline.box.end if headline.box else max(end - 10, 0)
    seen = {headline.text, *(line.text for line in text)}
    found = []
    for line in layout.lines[start : min(end, start + LINES_IN_A_HEADER)]:
        context = line.box.context
        if line.text in seen or line.linked > 0.5 or line.size < 15 or context & (CAPTION | CREDIT):
            continue
        looks_like_one = context & STANDFIRST or (weigh(line) > 50 and not context & FIGURE)
        if (looks_like_one and not context & NOT_TEXT) or metadata.is_description(line.text):
            found.append(line)
            seen.add(line.text)
    return found
