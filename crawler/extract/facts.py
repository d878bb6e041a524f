"""When, by whom, in what language and in which section an article was published."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from crawler.extract.dates import parse_date
from crawler.extract.hints import BYLINE, CAPTION, COMMENTS, DATE, ELSEWHERE
from crawler.extract.layout import Layout, Line
from crawler.extract.markup import plain
from crawler.extract.metadata import Metadata, is_a

PUBLISHED_TAGS = (
    "article:published_time article:published og:article:published_time og:published_time datepublished "
    "publish-date publish_date publishdate published_time published_at pubdate publication_date "
    "parsely-pub-date sailthru.date cxenseparse:publishtime citation_publication_date dc.date.issued "
    "dcterms.issued dcterms.created dc.date dcterms.date date datecreated"
).split()
PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished\\?" ?: ?\\?"([^"\\]{8,40})')
MODIFIED = re.compile(
    r"updat|modifi|edited|aktualis|geändert|mis à jour|actualiz|aggiorn|atualiz|更新|обновл", re.I
)
DATE_IN_URL = re.compile(r"(?<=[/_-])(?:19|20)\d\d([/-])\d\d?\1\d\d?(?=[/_.-]|$)")
BY = re.compile(r"^(?:(?:written )?by|von|par|por|di|door|av|af|text)\b:? ", re.I)
BETWEEN_NAMES = re.compile(r"[,;|、]| (?:and|und|et|och|og|&) ", re.I)
LANGUAGE = re.compile(r"([a-z]{2,3})(?![a-z])")
LONGEST_BYLINE = 120


def published(metadata: Metadata, layout: Layout, head: list[Line]) -> datetime | None:
    """The best claim that has come to pass. `head` is the lines around the headline."""
    latest = datetime.now(UTC) + timedelta(days=1)
    moments = map(parse_date, _date_claims(metadata, layout, head))
    return next((moment for moment in moments if moment and moment <= latest), None)


def _date_claims(metadata: Metadata, layout: Layout, head: list[Line]) -> Iterator[str]:
    root = layout.boxes[0].element
    yield metadata.claim("datePublished")
    yield from (content for name in PUBLISHED_TAGS for content in metadata.tags.get(name, ()))
    yield from (str(node.get("datePublished")) for node in metadata.nodes if is_a(node, "Page"))
    for element in root.iterfind(".//*[@itemprop='datePublished']"):
        yield element.get("datetime") or element.get("content") or element.text or ""
    for script in root.iter("script"):
        if found := PUBLISHED_IN_SCRIPT.search(script.text or ""):
            yield found[1]
    yield from _shown_dates(head)
    if found := DATE_IN_URL.search(metadata.url.partition("?")[0]):
        yield found[0]
    yield metadata.claim("dateCreated")


def _shown_dates(head: list[Line]) -> Iterator[str]:
    for line in sorted(head, key=lambda line: not line.box.context & DATE):
        element = line.box.element
        if line.box.context & (CAPTION | COMMENTS | ELSEWHERE) or len(line.text) > LONGEST_BYLINE:
            continue
        if not MODIFIED.search(f"{element.get('class')} {element.get('itemprop')}"):
            if not MODIFIED.search(line.text):
                yield next((time.get("datetime", "") for time in element.iter("time")), "")
            yield MODIFIED.split(line.text)[0]


def authors(metadata: Metadata, head: list[Line]) -> tuple[str, ...]:
    shown = [
        line.text for line in head if line.box.context & BYLINE and not line.box.context & (CAPTION | DATE)
    ]
    for bylines in (
        metadata.texts(metadata.article.get("author")),
        *(
            metadata.tags.get(name, [])
            for name in ("author", "article:author", "parsely-author", "dc.creator")
        ),
        [text for text in shown if " " in text][:1],
    ):
        names = [
            name.strip()
            for byline in bylines
            if len(byline) <= LONGEST_BYLINE and not re.search(r"://|www\.|@|\d{4}", byline)
            for name in BETWEEN_NAMES.split(BY.sub("", plain(byline)))
            if name.strip()
        ]
        if names:
            return tuple(dict.fromkeys(names))
    return ()


def language(metadata: Metadata, layout: Layout) -> str:
    root = layout.boxes[0].element
    claims = (
        root.get("lang") or root.get("xml:lang") or "",
        metadata.claim("inLanguage", "alternateName"),
        metadata.tag("content-language", "og:locale", "language", "dc.language"),
    )
    return next((found[1] for claim in claims if (found := LANGUAGE.match(claim.strip().lower()))), "")


def section(metadata: Metadata) -> str:
    return metadata.claim("articleSection") or plain(
        metadata.tag("article:section", "parsely-section", "section")
    )
