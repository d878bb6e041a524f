"""Reads what a page declares about itself for machines: meta tags, links and JSON-LD."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from lxml.html import HtmlElement

from crawler.extract.markup import absolute_url, clean_text, normalize_text

Node = dict[str, Any]

LENIENT_JSON = json.JSONDecoder(strict=False)
JSON_START = re.compile(r"\{|\[\s*\{")
ARTICLE_TYPES = ("Article", "Posting", "Report", "Review", "Gallery")


class PageMetadata:
    def __init__(self, root: HtmlElement, url: str) -> None:
        self.tags: dict[str, list[str]] = defaultdict(list)
        self.nodes: list[Node] = []
        self.access_flags: list[HtmlElement] = []  # microdata's isAccessibleForFree
        self.refresh: HtmlElement | None = None
        base = canonical = ""
        for element in root.iter("meta", "link", "base", "script"):
            tag = element.tag
            if tag == "meta":
                self._read_tag(element)
            elif tag == "base":
                base = base or element.get("href", "")
            elif tag == "link":
                if element.get("rel", "").lower() == "canonical":
                    canonical = canonical or element.get("href", "")
                elif element.get("itemprop") == "isAccessibleForFree":
                    self.tags["isaccessibleforfree"].append(element.get("href", ""))
                    self.access_flags.append(element)
            elif "ld+json" in element.get("type", ""):
                self.nodes += _nodes(element.text or "")
        page_url = url or absolute_url(base, canonical or self.tag("og:url"))
        self.base = absolute_url(page_url, base) or page_url
        self.canonical = absolute_url(self.base, canonical)
        self.url = url or page_url
        self._by_id = {node["@id"]: node for node in self.nodes if isinstance(node.get("@id"), str)}
        articles = (node for node in self.nodes if has_type(node, *ARTICLE_TYPES))
        self.article: Node = max(articles, key=self._is_this_page, default={})

    def _read_tag(self, element: HtmlElement) -> None:
        if content := element.get("content", "").strip():
            for attribute, name in element.items():
                if attribute in ("name", "property", "itemprop", "http-equiv"):
                    key = name.strip().lower()
                    self.tags[key].append(content)
                    if key == "isaccessibleforfree":
                        self.access_flags.append(element)
                    elif key == "refresh" and self.refresh is None:
                        self.refresh = element

    def _is_this_page(self, node: Node) -> bool:
        """Tells the page's own article from its teasers, which are declared as articles too."""
        urls = (*self.texts(node.get("url")), *self.texts(node.get("mainEntityOfPage"), "@id"))
        return not urls or self.url in urls or self.canonical in urls

    @property
    def declares_article(self) -> bool:
        return bool(self.article or self.tag("article:published_time") or self.tag("og:type") == "article")

    @property
    def images(self) -> list[str]:
        """The URLs that the page declares for the article's own photo."""
        return [url for url in (self.article_value("image", "url"), self.tag("og:image")) if url]

    def is_description(self, text: str) -> bool:
        """Returns whether the text starts like the page's meta description."""
        return normalize_text(text[:120]).startswith(self._openings)

    @cached_property
    def _openings(self) -> tuple[str, ...]:
        openings = (normalize_text(self.tag(name)[:120])[:60] for name in ("description", "og:description"))
        return tuple(opening for opening in openings if len(opening) > 30)

    def tag(self, *names: str) -> str:
        """Returns the content of the first of these meta tags that the page has."""
        return next((self.tags[name][0] for name in names if self.tags.get(name)), "")

    def texts(self, value: Any, key: str = "name") -> list[str]:
        """Returns the strings in a JSON-LD value, which may be one or many texts, nodes or references."""
        found = []
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                item = item.get(key) or self._by_id.get(str(item.get("@id")), {}).get(key)
            if isinstance(item, str) and (text := clean_text(item)):
                found.append(text)
        return found

    def parts(self, node: Node, field: str = "hasPart") -> list[Node]:
        """Returns the nodes in one of a node's fields, with references resolved."""
        value = node.get(field)
        items = (item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict))
        return [self._by_id.get(str(item.get("@id")), {}) | item for item in items]

    def article_value(self, field: str, key: str = "name") -> str:
        """Returns the first value of a field of the page's JSON-LD article."""
        return next(iter(self.texts(self.article.get(field), key)), "")


def has_type(node: Node, *types: str) -> bool:
    return any(map(str(node.get("@type")).__contains__, types))


def _nodes(script: str) -> Iterator[Node]:
    """Yields the typed objects in a JSON-LD script, outermost first."""
    if not (start := JSON_START.search(script)):  # The JSON may be wrapped in a comment or in CDATA.
        return
    try:
        queue = [LENIENT_JSON.raw_decode(script, start.start())[0]]
    except (ValueError, RecursionError):
        return
    for value in queue:
        if isinstance(value, list):
            queue += value
        elif isinstance(value, dict):
            if "@type" in value or "isAccessibleForFree" in value:
                yield value
            if "itemListElement" not in value:  # Item lists describe other pages.
                queue += value.values()
