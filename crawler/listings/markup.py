"""Parses XML as feeds really write it, and the fragments of HTML inside it."""

import re

from lxml import etree
from lxml.html import HtmlElement

from crawler.errors import UnreadableError
from crawler.extract import parse_html

Element = etree._Element

MAX_TEXT = 2000  # characters; some feeds carry whole articles
MAX_FULL_TEXT = 100_000

_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?(rss|feed|rdf|urlset|sitemapindex|html)\b", re.I | re.S)
_STRAY_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x\w+);)", re.S)
_BEFORE_BLOCK = re.compile(r"(?=</?(p|div|br|li|td|blockquote|h\d|figure)\b)", re.I)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def find_root(markup: str) -> tuple[str, int]:
    """Returns the name and position of the first tag that says what kind of document this is."""
    return next(((tag[1].lower(), tag.start()) for tag in _ROOT.finditer(markup) if tag[1]), ("", 0))


def parse_xml(markup: str) -> Element:
    """Parses from the root tag on, skipping entity definitions and whatever a server printed by mistake."""
    _, start = find_root(markup)
    # In recovery, libxml2 drops what follows a stray ampersand, which would corrupt URLs.
    repaired = _STRAY_AMPERSAND.sub(lambda found: found[1] or "&amp;", markup[start:])
    root: Element | None = etree.fromstring(repaired.encode(), etree.XMLParser(recover=True))
    if root is None:
        raise UnreadableError("damaged XML")
    return root


def text_at(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else "".join(found.itertext()).strip()


def parse_fragment(markup: str) -> HtmlElement:
    return parse_html(f"<body>{markup}".encode(errors="replace"), "text/html; charset=utf-8")


def plain_text(markup: str) -> str:
    return one_line(_strip_tags(markup))


def full_text(content: str, is_markup: bool = True) -> str:
    """Returns an entry's content with one paragraph on each line."""
    text = _strip_tags(content.replace("\n", " ") if "<" in content else content) if is_markup else content
    lines = (one_line(line, MAX_FULL_TEXT) for line in text[:MAX_FULL_TEXT].split("\n"))
    return "\n".join(filter(None, lines))


def _strip_tags(markup: str) -> str:
    if "<" not in markup and "&" not in markup:
        return markup
    fragment = parse_fragment(_BEFORE_BLOCK.sub("\n", markup))
    etree.strip_elements(fragment, "script", "style", "figcaption", with_tail=False)
    return str(fragment.text_content())


def one_line(text: str, max_length: int = MAX_TEXT) -> str:
    line = " ".join(_UNPRINTABLE.sub(" ", text).split())
    return line if len(line) <= max_length else line[:max_length].rsplit(" ", 1)[0] + "…"
