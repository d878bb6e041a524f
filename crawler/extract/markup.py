"""From bytes to a tree."""

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode


def parse_html(markup: bytes, content_type: str = "") -> HtmlElement:
    """The page's root element, which is empty if the bytes hold no markup."""
    _, text = html_to_unicode(content_type, markup)
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    return parser.makeelement("html") if root is None else root


def squeeze(text: str) -> str:
    return " ".join(text.split())
