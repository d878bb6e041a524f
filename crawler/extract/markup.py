"""From bytes to a tree, and small readings of what the tree holds."""

import re
from html import unescape
from urllib.parse import urljoin

from lxml import etree
from lxml.html import HtmlElement, HTMLParser
from w3lib.encoding import html_to_unicode

ONE_CLASS = etree.ElementDefaultClassLookup(element=HtmlElement)  # lxml.html would call Python for each node
NOT_PLAIN = re.compile(r"</?(?:a|b|br|div|em|i|p|span|strong)\b[^<>]*>|[\x00-\x08\ud800-\udfff]", re.I)
RUNAWAY_TAG = re.compile(rb"""<(?=[a-zA-Z])(?:(?:"[^"]*+"|[^\s<>"]++)++\s++){1000}""")
LONG_TAG = 10_000  # bytes
LONGEST_ADDRESS = 2000
FIRST_IDEOGRAPH = "\u2e80"
INVISIBLE = " \u200b\ufeff"
WORD = re.compile(r"\w+")


def parse_html(markup: bytes, content_type: str = "") -> HtmlElement:
    """The page's root element, which is empty if the bytes hold no markup."""
    encoding, text = html_to_unicode(content_type, markup)
    is_sound_utf8 = encoding == "utf-8" and "\ufffd" not in text
    parser = HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    parser.set_element_class_lookup(ONE_CLASS)
    root = etree.fromstring(_without_runaway_tags(markup if is_sound_utf8 else text.encode()), parser)
    if root is None:
        return parser.makeelement("html")
    root.extend(list(root.itersiblings()))  # what follows a stray </html>, which browsers show
    return root


def _without_runaway_tags(markup: bytes) -> bytes:
    """A tag that lost its ">" takes every word after it for an attribute, which costs quadratic time."""
    for sample in range(LONG_TAG, len(markup), LONG_TAG):
        start = markup.rfind(b"<", sample - LONG_TAG, sample)
        if start >= 0 and RUNAWAY_TAG.match(markup, start):
            markup = markup[:start] + b" " + markup[start + 1 :]
    return markup


def is_cut_short(root: HtmlElement) -> bool:
    """Whether the parser gave up, as it does where elements nest more than 2,048 deep."""
    parser = root.getroottree().parser
    return parser is not None and any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log)


def squeeze(text: str) -> str:
    """On one line, with single spaces and no soft hyphens."""
    return " ".join(text.replace("\xad", "").split()).strip(INVISIBLE)


def plain(value: str) -> str:
    """The text of an attribute or a JSON string, where templates leave tags, entities and half an emoji."""
    return squeeze(NOT_PLAIN.sub(" ", unescape(value)))


def gist(text: str) -> str:
    """What two spellings of one text share: its words, without case or punctuation."""
    return " ".join(WORD.findall(text.casefold()))


def absolute(base: str, reference: str) -> str:
    """The reference as a full address, or nothing if it is malformed."""
    reference = reference.strip()
    if not reference or reference.startswith(("https://", "http://")):
        return reference
    try:
        return urljoin(base, reference)
    except ValueError:
        return ""
