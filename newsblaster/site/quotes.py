"""Keeps what is quoted short, and within what each publisher allows."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.story_versions import Citation

LONGEST_EXTRACT = 1200  # characters of one article on one page, where its publisher sets no limit


class Quote(NamedTuple):
    text: str
    source: ArticleMetadata


class QuoteBudget:
    """How much more one page may quote of each article."""

    def __init__(self, reports: Iterable[ArticleMetadata]) -> None:
        self._reports = {report.id: report for report in reports}
        self._left = {r.id: snippet_limit(r.max_snippet, LONGEST_EXTRACT) for r in self._reports.values()}

    def quote(self, citations: Iterable[Citation]) -> list[Quote]:
        """Whole sentences or none. Those of an article that has left the story go with it."""
        quotes = []
        for cited in citations:
            if len(cited["text"]) <= self._left.get(cited["article"], -1):
                self._left[cited["article"]] -= len(cited["text"])
                quotes.append(Quote(cited["text"], self._reports[cited["article"]]))
        return quotes


def paragraphs(quotes: Iterable[Quote]) -> list[Quote]:
    """Joins the sentences that come in a row from one article, so that it is cited once."""
    runs = groupby(quotes, key=lambda quote: quote.source)
    return [Quote(" ".join(quote.text for quote in run), source) for source, run in runs]


def snippet_limit(max_snippet: int | None, most: int) -> int:
    return most if max_snippet is None else min(max_snippet, most)


def shorten(text: str, most: int) -> str:
    """To at most so many characters, at the end of a word where there is one."""
    if len(text) <= most:
        return text
    kept = text[:most].rpartition(" ")[0] or text[: max(most - 1, 0)]
    return f"{kept.rstrip(' ,;:.')}…" if kept else ""
