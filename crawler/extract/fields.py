"""Finds an article's authors, language and section."""

import re
from itertools import islice

from crawler.extract.hints import BYLINE, CAPTION, DATE, NOT_TEXT
from crawler.extract.layout import Layout, Line
from crawler.extract.markup import clean_text
from crawler.extract.metadata import PageMetadata

BYLINE_PREFIX = re.compile(r"^(?:(?:written )?by|von|par|por|di|door|av|af|text)\b:? ", re.I)
BETWEEN_NAMES = re.compile(r"[,;|、]| (?:and|und|et|och|og|&) ", re.I)
BARE_BYLINE = re.compile(r"By(?: (?:[A-Z][\w.'’-]*,?|and)){2,9}(?<!\.)")
JOB_TITLE = re.compile(r"\b(?:writer|reporter|correspondent|editor|columnist)s?$", re.I)
NOT_A_NAME = re.compile(r"://|www\.|@|\d{4}")
LANGUAGE = re.compile(r"([a-z]{2,3})(?![a-z])")
AUTHOR_LINK = re.compile(r"\b(?:authors?|autor(?:en)?|auteurs?|by|profiles?|staff|people)\b")
AFTER_NAMES = re.compile(
    r" [|·•–—/-] |,? (?:on |am |le )?(?:\w+day,? )?(?:\d|(?:Published|Updated|Posted)\b"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?\.? \d)"
)
MAX_AUTHORS = 20
MAX_BYLINE_LENGTH = 120


def find_authors(metadata: PageMetadata, header: list[Line]) -> tuple[str, ...]:
    """Returns the names in the best byline. The publisher's name counts only if no one else is named."""
    shown = (_shown_names(line) for line in header if _is_byline(line))
    sources = (
        metadata.texts(metadata.article.get("author")),
        [metadata.tag("author")],
        [metadata.tag("article:author", "parsely-author", "dc.creator")],
        [next((text for text in shown if " " in text), "")],
    )
    found = [names for bylines in sources if (names := _names(bylines))]
    publisher = (clean_text(metadata.tag("og:site_name")),)
    return min(found, key=lambda names: names == publisher, default=())


def _shown_names(line: Line) -> str:
    """Returns a byline without the date, count or reading time that may share its line."""
    links = islice(line.box.element.iter("a"), MAX_AUTHORS)
    authors = (link for link in links if AUTHOR_LINK.search(f"{link.get('rel')} {link.get('href')}"))
    names = [name for link in authors if (name := clean_text(link.text_content())) and name in line.text]
    if names and any(map(str.isdigit, line.text)):
        return ", ".join(names)
    return AFTER_NAMES.split(line.text[: 2 * MAX_BYLINE_LENGTH])[0]


def _is_byline(line: Line) -> bool:
    context = line.box.context
    if context & CAPTION or (context & DATE and not BYLINE_PREFIX.match(line.text)):
        return False
    if context & NOT_TEXT or not line.text.startswith("By "):
        return bool(context & BYLINE)
    return bool(BARE_BYLINE.fullmatch(AFTER_NAMES.split(line.text[:MAX_BYLINE_LENGTH])[0]))


def _names(bylines: list[str]) -> tuple[str, ...]:
    usable = (
        clean_text(line) for line in bylines if len(line) <= MAX_BYLINE_LENGTH and not NOT_A_NAME.search(line)
    )
    names = (name.strip() for byline in usable for name in BETWEEN_NAMES.split(BYLINE_PREFIX.sub("", byline)))
    return tuple(dict.fromkeys(name for name in names if name and not JOB_TITLE.search(name)))


def find_language(metadata: PageMetadata, layout: Layout) -> str:
    root = layout.boxes[0].element
    values = (
        root.get("lang") or root.get("xml:lang") or "",
        metadata.article_value("inLanguage", "alternateName"),
        metadata.tag("content-language", "og:locale", "language", "dc.language"),
    )
    return next((found[1] for value in values if (found := LANGUAGE.match(value.strip().lower()))), "")


def find_section(metadata: PageMetadata) -> str:
    return metadata.article_value("articleSection") or clean_text(
        metadata.tag("article:section", "parsely-section", "section")
    )
