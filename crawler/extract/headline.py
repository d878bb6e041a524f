"""The article's title, and the place on the page where it stands."""

import re
from dataclasses import dataclass

from crawler.extract.hints import BARRIER, COMMENTS, ELSEWHERE
from crawler.extract.layout import HEADINGS, Box, Layout
from crawler.extract.markup import FIRST_IDEOGRAPH, gist, plain, squeeze
from crawler.extract.metadata import Metadata

SEPARATOR = re.compile(r" [-–—|·•»:/]{1,2} | ?[|｜] ?")
LONGEST_TITLE = 400


@dataclass(frozen=True, slots=True)
class Headline:
    text: str
    box: Box | None  # None if no heading shows it


def find_headline(layout: Layout, metadata: Metadata) -> Headline:
    """A declared title comes first: unlike a heading, it has no kicker or badge run into it."""
    claims = (metadata.claim("headline"), plain(metadata.tag("og:title", "twitter:title")))
    declared = [claim[:LONGEST_TITLE] for claim in claims if claim]
    tab = squeeze(layout.boxes[0].element.findtext(".//title") or "")[:LONGEST_TITLE]
    sites = _site_names(metadata, tab, declared)
    shown = _best_heading(layout, [*declared, tab], sites)
    for title in declared:
        if _is_abridged(title, shown.text):
            return shown
        is_motto = shown.box and _pieces(title).isdisjoint(_pieces(shown.text)) and shown.text in tab
        if gist(title) not in sites and not is_motto:
            return Headline(_without_site(title, shown.text, sites, metadata.url), shown.box)
    return shown if shown.box else Headline(max(SEPARATOR.split(tab), key=len), None)


def _site_names(metadata: Metadata, tab: str, declared: list[str]) -> set[str]:
    """Those that the page declares, or else the short end of "Headline | Site"."""
    names = [name for name in (metadata.tag("og:site_name"), metadata.claim("publisher")) if name]
    start, _, end = tab.rpartition(" | ")
    if not names and len(end) < len(start) and end not in declared:
        names.append(end)
    return set(map(gist, names))


def _is_abridged(title: str, heading: str) -> bool:
    """Search engines once capped a headline at 110 characters, and templates still cut it there."""
    is_cut = len(title) >= 100 or title.endswith(("...", "…"))
    return is_cut and bool(heading) and gist(heading).startswith(gist(title)[:-3])


def _best_heading(layout: Layout, titles: list[str], sites: set[str]) -> Headline:
    vocabularies = [_pieces(title) for title in titles]
    best, best_merit = Headline("", None), 0.0
    headings = [box for box in layout.boxes if box.tag in HEADINGS and 0 < box.end - box.start <= 5]
    for box in sorted(headings, key=lambda box: box.tag != "h1"):
        lines = layout.lines[box.start : box.end]
        if box.tag != "h1" and (best_merit > 1 or (lines[-1].linked and box.tag != "h2")):
            continue
        text = " ".join(line.text for line in lines)[:LONGEST_TITLE]
        pieces = _pieces(text)
        merit = max(len(pieces & other) / (len(pieces | other) or 1) for other in vocabularies)
        if box.tag == "h1" and (merit > 0.2 or not lines[-1].linked):
            merit += 0.45 if box.context & (ELSEWHERE | COMMENTS | BARRIER) else 0.5
        if merit > max(best_merit, 0.4) and gist(text) not in sites:
            best, best_merit = Headline(text, box), merit
    return best


def _pieces(text: str) -> set[str]:
    """Words, or characters where the script has no spaces."""
    words = gist(text).split()
    return set("".join(words)) if not text.isascii() and max(text) >= FIRST_IDEOGRAPH else set(words)


def _without_site(title: str, heading: str, sites: set[str], url: str) -> str:
    host = gist(url.partition("//")[2].partition("/")[0]).replace(" ", "")
    for separator in SEPARATOR.finditer(title):
        before, after = title[: separator.start()], gist(title[separator.end() :])
        if gist(before) == gist(heading) or after in sites or after.replace(" ", "") in host:
            return before
        if gist(before) in sites and gist(title) != gist(heading):
            return _without_site(title[separator.end() :], heading, sites, url)
    return title
