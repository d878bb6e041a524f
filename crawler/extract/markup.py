"""Parses HTML, and cleans up the text and URLs in it."""

import re
from html import unescape
from urllib.parse import urljoin

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

# lxml.html's own lookup would call Python for each node.
ELEMENT_LOOKUP = etree.ElementDefaultClassLookup(element=HtmlElement)
LEFTOVER_MARKUP = re.compile(r"</?(?:a|b|br|div|em|i|p|span|strong)\b[^<>]*>|[\x00-\x08\ud800-\udfff]", re.I)
UNCLOSED_TAG = re.compile(rb"""<(?=[a-zA-Z])(?:(?:"[^"]*+"|[^\s<>"]++)++\s++){1000}""")
LONG_TAG_BYTES = 10_000  # bytes
MAX_URL_LENGTH = 2000
FIRST_IDEOGRAPH = "\u2e80"
INVISIBLE = " \u200b\ufeff"
WORD = re.compile(r"\w+")


def parse_html(markup: bytes, content_type: str = "") -> HtmlElement:
    """Returns the page's root element, which is empty if the bytes hold no markup."""
    encoding, text = html_to_unicode(content_type, markup)
    is_valid_utf8 = encoding == "utf-8" and "\ufffd" not in text
    parser = HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    parser.set_element_class_lookup(ELEMENT_LOOKUP)
    root = etree.fromstring(_remove_unclosed_tags(markup if is_valid_utf8 else text.encode()), parser)
    if root is None:
        return parser.makeelement("html")
    root.extend(list(root.itersiblings()))  # Browsers show what follows a stray </html>.
    return root


def _remove_unclosed_tags(markup: bytes) -> bytes:
    """Removes tags that lost their ">". Every later word would be an attribute, at quadratic cost."""
    for offset in range(LONG_TAG_BYTES, len(markup), LONG_TAG_BYTES):
        start = markup.rfind(b"<", offset - LONG_TAG_BYTES, offset)
        if start >= 0 and UNCLOSED_TAG.match(markup, start):
            markup = markup[:start] + b" " + markup[start + 1 :]
    return markup


def is_truncated(root: HtmlElement) -> bool:
    """Returns whether the parser gave up, as it does where elements nest more than 2,048 deep."""
    parser = root.getroottree().parser
    return parser is not None and any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log)


def collapse_whitespace(text: str) -> str:
    """Returns the text on one line, with single spaces and no soft hyphens."""
    return " ".join(text.replace("\xad", "").split()).strip(INVISIBLE)


def clean_text(value: str) -> str:
    """Cleans an attribute or a JSON string, in which templates leave tags, entities and half an emoji."""
    return collapse_whitespace(LEFTOVER_MARKUP.sub(" ", unescape(value)))


def normalize_text(text: str) -> str:
    """Returns the text's words without case or punctuation, so that two spellings compare equal."""
    return " ".join(WORD.findall(text.casefold()))


def absolute_url(base: str, reference: str) -> str:
    """Returns the reference as an absolute URL, or "" if it is malformed."""
    reference = reference.strip()
    if not reference or reference.startswith(("https://", "http://")):
        return reference
    try:
        return urljoin(base, reference)
    except ValueError:
        return ""
