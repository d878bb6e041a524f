"""XML as feeds really write it, and the scraps of HTML inside it."""

import re

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract import parse_html
from crawler.failures import Refused

Element = etree._Element

_STRAY_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!\0|(?:amp|lt|gt|quot|apos|#\d+|#x\w+);)", re.S
)
_BLOCKS = ("p", "div", "br", "li", "tr", "td", "blockquote", "h1", "h2", "h3", "h4", "figure")


def parse_xml(content: bytes) -> Element:
    # In recovery libxml2 drops what follows a stray ampersand, which would garble addresses.
    mended = _STRAY_AMPERSAND.sub(lambda found: found[1] or b"&amp;", content.lstrip())
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    root: Element | None = etree.fromstring(mended, parser)
    if root is None:
        raise Refused("damaged XML")
    return root


def text_at(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else "".join(found.itertext()).strip()


def parse_fragment(markup: str) -> HtmlElement:
    return parse_html(f"<body>{markup}".encode(errors="replace"), "text/html; charset=utf-8")


def plain_text(markup: str) -> str:
    if "<" in markup or "&" in markup:
        fragment = parse_fragment(markup)
        etree.strip_elements(fragment, "script", "style", "figcaption", with_tail=False)
        for block in fragment.iter(*_BLOCKS):
            block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
        markup = fragment.text_content()
    return one_line(markup)


def one_line(text: str) -> str:
    """Also without lone surrogates, which JSON allows and no file can hold."""
    return " ".join(text.encode(errors="replace").decode().split())
