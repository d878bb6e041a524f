"""Keeps out what a publisher reserves for subscribers, or asks not to be quoted."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from cssselect import SelectorError
from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.metadata import PageMetadata

MAX_SELECTORS = 50  # Each costs a pass over the page.


def is_for_subscribers(metadata: PageMetadata) -> bool:
    """Returns whether the page declares that any of it is not free."""
    flags = [node.get("isAccessibleForFree") for node in metadata.nodes]
    flags += [part.get("isAccessibleForFree") for node in metadata.nodes for part in metadata.parts(node)]
    tier = metadata.tag("article:content_tier").lower()
    return tier in ("locked", "metered") or any(map(_is_false, flags + metadata.tags["isaccessibleforfree"]))


def remove_subscriber_parts(root: HtmlElement, metadata: PageMetadata) -> bool:
    """Empties the elements that schema.org markup reserves for subscribers, and returns whether any is."""
    marked: list[HtmlElement] = []
    selectors = list(_json_ld_selectors(metadata))
    for scope in _closed_scopes(metadata):
        named = [
            tag.get("content") or tag.text or "" for tag in scope.iterfind(".//*[@itemprop='cssSelector']")
        ]
        selectors += named
        if not named and "hasPart" in scope.get("itemprop", ""):
            marked.append(scope)
    for selector in islice(dict.fromkeys(selectors), MAX_SELECTORS):
        with suppress(SelectorError, etree.XPathError, ValueError, RecursionError):
            marked += root.cssselect(selector)
    for element in marked:
        element.clear(keep_tail=True)
    return bool(marked)


def remove_text(element: HtmlElement) -> None:
    """Removes all the words in an element, and leaves its images."""
    for inner in element.iter():
        inner.text = None
        if inner is not element:
            inner.tail = None
            inner.attrib.pop("data-nosnippet", "")  # Nested marks would cost quadratic time.
        for name in ("alt", "data-caption"):
            inner.attrib.pop(name, "")


def _json_ld_selectors(metadata: PageMetadata) -> Iterator[str]:
    for node in metadata.nodes:
        if "hasPart" not in node and "cssSelector" not in node:
            continue
        for part in (node, *metadata.parts(node)):
            if _is_false(part.get("isAccessibleForFree", node.get("isAccessibleForFree"))):
                value = part.get("cssSelector")
                yield from (v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str))


def _closed_scopes(metadata: PageMetadata) -> list[HtmlElement]:
    """Returns the microdata items that are not free."""
    scopes = (
        next((outer for outer in flag.iterancestors() if "itemscope" in outer.attrib), None)
        for flag in metadata.access_flags
        if _is_false(flag.get("content") or flag.get("href"))
    )
    return [scope for scope in islice(dict.fromkeys(scopes), MAX_SELECTORS) if scope is not None]


def _is_false(value: Any) -> bool:
    """Reads a schema.org Boolean, which may be JSON's own, a word, a URL, or one of them wrapped."""
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        value = value.get("@value", value.get("@id"))
    return str(value).strip().lower().rpartition("/")[2].removeprefix("schema:") in ("false", "no", "0")
