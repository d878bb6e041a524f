"""Reads the text of a piece of HTML that is all article, such as a feed entry's content."""

from crawler.extract.hints import CAPTION, COMMENTS, CREDIT, HIDDEN, PROMOTION, SCREEN_READER, WIDGET
from crawler.extract.markup import parse_html
from crawler.extract.walk import build_layout

LEFT_OUT = CAPTION | CREDIT | WIDGET | PROMOTION | COMMENTS | HIDDEN | SCREEN_READER


def fragment_text(markup: str) -> str:
    """Returns the paragraphs, one on each line, without captions, buttons and bare links."""
    root = parse_html(f"<body>{markup}".encode(errors="replace"), "text/html; charset=utf-8")
    lines = build_layout(root, is_article=False).lines
    return "\n".join(line.text for line in lines if not line.box.context & LEFT_OUT and line.link_density < 1)
