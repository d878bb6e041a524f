"""Finds the article's title, and its place on the page."""

import re
from dataclasses import dataclass

from crawler.extract.hints import BARRIER, COMMENTS, PROMOTION
from crawler.extract.layout import HEADINGS, Box, Layout
from crawler.extract.markup import FIRST_IDEOGRAPH, clean_text, collapse_whitespace, normalize_text
from crawler.extract.metadata import PageMetadata

SEPARATOR = re.compile(r" [-–—|·•»:/]{1,2} | ?[|｜] ?")
MAX_TITLE_LENGTH = 400


@dataclass(frozen=True, slots=True)
class Headline:
    text: str
    box: Box | None  # None if no heading shows the title


def find_headline(layout: Layout, metadata: PageMetadata) -> Headline:
    """Prefers a title from the metadata, which unlike a heading has no kicker or badge run into it."""
    values = (metadata.article_value("headline"), clean_text(metadata.tag("og:title", "twitter:title")))
    declared = [value[:MAX_TITLE_LENGTH] for value in values if value]
    title_tag = collapse_whitespace(layout.boxes[0].element.findtext(".//title") or "")[:MAX_TITLE_LENGTH]
    sites = _site_names(metadata, title_tag, declared)
    heading = _best_heading(layout, [*declared, title_tag], sites)
    for title in declared:
        if _is_shortened(title, heading.text):
            return heading
        is_motto = (
            heading.box and _tokens(title).isdisjoint(_tokens(heading.text)) and heading.text in title_tag
        )
        if normalize_text(title) not in sites and not is_motto:
            return Headline(_without_site(title, heading.text, sites, metadata.url), heading.box)
    return heading if heading.box else Headline(max(SEPARATOR.split(title_tag), key=len), None)


def _site_names(metadata: PageMetadata, title_tag: str, declared: list[str]) -> set[str]:
    """Returns the site names that the page declares, or else the short end of "Headline | Site"."""
    names = [name for name in (metadata.tag("og:site_name"), metadata.article_value("publisher")) if name]
    start, _, end = title_tag.rpartition(" | ")
    if not names and len(end) < len(start) and end not in declared:
        names.append(end)
    return set(map(normalize_text, names))


def _is_shortened(title: str, heading: str) -> bool:
    """Detects a title that was cut.

    Search engines once capped it at 110 characters, and templates still do.
    """
    is_cut = len(title) >= 100 or title.endswith(("...", "…"))
    return is_cut and bool(heading) and normalize_text(heading).startswith(normalize_text(title)[:-3])


def _best_heading(layout: Layout, titles: list[str], sites: set[str]) -> Headline:
    vocabularies = [_tokens(title) for title in titles]
    best, best_score = Headline("", None), 0.0
    headings = [box for box in layout.boxes if box.tag in HEADINGS and 0 < box.end - box.start <= 5]
    for box in sorted(headings, key=lambda box: box.tag != "h1"):
        lines = layout.lines[box.start : box.end]
        if box.tag != "h1" and (best_score > 1 or (lines[-1].link_density and box.tag != "h2")):
            continue
        text = " ".join(line.text for line in lines)[:MAX_TITLE_LENGTH]
        tokens = _tokens(text)
        score = max(len(tokens & other) / (len(tokens | other) or 1) for other in vocabularies)
        if box.tag == "h1" and (score > 0.2 or not lines[-1].link_density):
            score += 0.45 if box.context & (PROMOTION | COMMENTS | BARRIER) else 0.5
        if score > max(best_score, 0.4) and normalize_text(text) not in sites:
            best, best_score = Headline(text, box), score
    return best


def _tokens(text: str) -> set[str]:
    """Returns the text's words, or its characters if the script has no spaces."""
    words = normalize_text(text).split()
    return set("".join(words)) if not text.isascii() and max(text) >= FIRST_IDEOGRAPH else set(words)


def _without_site(title: str, heading: str, sites: set[str], url: str) -> str:
    host = normalize_text(url.partition("//")[2].partition("/")[0]).replace(" ", "")
    for separator in SEPARATOR.finditer(title):
        before, after = title[: separator.start()], normalize_text(title[separator.end() :])
        if (
            normalize_text(before) == normalize_text(heading)
            or after in sites
            or after.replace(" ", "") in host
        ):
            return before
        if normalize_text(before) in sites and normalize_text(title) != normalize_text(heading):
            return _without_site(title[separator.end() :], heading, sites, url)
    return title
