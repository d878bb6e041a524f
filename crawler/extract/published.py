"""Finds when an article was first published."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from crawler.extract.dates import parse_date_with_precision
from crawler.extract.hints import CAPTION, COMMENTS, DATE, PROMOTION
from crawler.extract.layout import Layout, Line
from crawler.extract.metadata import PageMetadata, has_type
from crawler.extract.records import Precision

PUBLISHED_TAGS = (
    "article:published_time", "article:published", "og:article:published_time", "og:published_time",
    "datepublished", "publish-date", "publish_date", "publishdate", "published_time", "published_at",
    "pubdate", "publication_date", "parsely-pub-date", "sailthru.date", "cxenseparse:publishtime",
    "citation_publication_date", "dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date",
    "dcterms.date", "date", "datecreated",
)  # fmt: skip
PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished\\?" ?: ?\\?"([^"\\]{8,40})')
MODIFIED = re.compile(
    r"updat|modifi|edited|aktualis|geändert|mis à jour|actualiz|aggiorn|atualiz|更新|обновл", re.I
)
DATE_IN_URL = re.compile(r"(?<=[/_-])(?:19|20)\d\d([/-])\d\d?\1\d\d?(?=[/_.-]|$)")
SENTENCE_END = re.compile(r"\w\w\.$")
MAX_DATELINE_LENGTH = 120
EXACTNESS = ("day", "local time", "time")


def find_published(
    metadata: PageMetadata, layout: Layout, header: list[Line], now: datetime
) -> tuple[datetime | None, Precision]:
    """Returns the most reliable date that is not in the future, as exactly as the page gives that day.

    `header` is the lines around the headline.
    """
    latest = now + timedelta(days=1)
    locale = layout.boxes[0].element.get("lang", "")
    parsed = (parse_date_with_precision(text, locale) for text in _date_candidates(metadata, layout, header))
    claims = (claim for claim in parsed if claim and claim[0] <= latest)
    if not (best := next(claims, None)):
        return None, "time"
    while best[1] != "time" and (claim := next(claims, None)):
        if claim[0].date() == best[0].date() and EXACTNESS.index(claim[1]) > EXACTNESS.index(best[1]):
            best = claim
    return best


def _date_candidates(metadata: PageMetadata, layout: Layout, header: list[Line]) -> Iterator[str]:
    root = layout.boxes[0].element
    yield metadata.article_value("datePublished")
    yield from (content for name in PUBLISHED_TAGS for content in metadata.tags.get(name, ()))
    yield from (str(node.get("datePublished")) for node in metadata.nodes if has_type(node, "Page"))
    for element in root.iterfind(".//*[@itemprop='datePublished']"):
        yield element.get("datetime") or element.get("content") or element.text or ""
    for script in root.iter("script"):
        if found := PUBLISHED_IN_SCRIPT.search(script.text or ""):
            yield found[1]
    yield from _shown_dates(header)
    if found := DATE_IN_URL.search(metadata.url.partition("?")[0]):
        yield found[0]
    yield metadata.article_value("dateCreated")


def _shown_dates(header: list[Line]) -> Iterator[str]:
    after_a_label = {line.index + 1 for line in header if _is_modified_label(line.text)}
    for line in sorted(header, key=lambda line: not line.box.context & DATE):
        element, context = line.box.element, line.box.context
        is_prose = len(line.text) > MAX_DATELINE_LENGTH or (
            SENTENCE_END.search(line.text) and not context & DATE
        )
        if is_prose or context & (CAPTION | COMMENTS | PROMOTION) or line.index in after_a_label:
            continue
        if MODIFIED.search(f"{element.get('class')} {element.get('itemprop')}"):
            continue
        if not MODIFIED.search(line.text):
            yield next((time.get("datetime", "") for time in element.iter("time")), "")
        yield MODIFIED.split(line.text)[0]


def _is_modified_label(text: str) -> bool:
    return len(text) < 30 and bool(MODIFIED.search(text)) and not any(map(str.isdigit, text))
