"""Keeps what is quoted short, and within what each publisher allows."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeVar

from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.story_versions import Citation, StoryVersion

T = TypeVar("T")

MAX_QUOTED_LENGTH = 1200  # characters of one article on one page, where its publisher sets no limit
MIN_NEW_WORDS = 0.25  # the share of a sentence's words that its headline must lack


class Quote(NamedTuple):
    text: str
    source: ArticleMetadata


class QuoteBudget:
    """Tracks how many more characters one page may quote from each article."""

    def __init__(self, story_articles: Iterable[ArticleMetadata]) -> None:
        self._articles = {article.id: article for article in story_articles}
        self._remaining = {
            r.id: snippet_limit(r.max_snippet, MAX_QUOTED_LENGTH) for r in self._articles.values()
        }

    def outlet_of(self, article: int) -> str | None:
        return self._articles[article].outlet if article in self._articles else None

    def quote(self, citations: Iterable[Citation]) -> list[Quote]:
        """Returns the cited sentences that fit the budget whole and whose article is in the story."""
        quotes = []
        for cited in citations:
            if len(cited["text"]) <= self._remaining.get(cited["article"], -1):
                self._remaining[cited["article"]] -= len(cited["text"])
                quotes.append(Quote(cited["text"], self._articles[cited["article"]]))
        return quotes


def paragraphs(quotes: Iterable[Quote]) -> list[Quote]:
    """Joins the sentences that come in a row from one article, so that it is cited once."""
    groups = groupby(quotes, key=lambda quote: quote.source)
    return [Quote(" ".join(quote.text for quote in group), source) for source, group in groups]


def without_repeats(quotes: Iterable[Quote], headline: str) -> list[Quote]:
    """Leaves out the sentences that only repeat the headline or an earlier sentence."""
    known, distinct = _words(headline), dict[frozenset[str], Quote]()
    for quote in quotes:
        distinct.setdefault(_words(quote.text), quote)
    return [quote for words, quote in distinct.items() if len(words - known) > MIN_NEW_WORDS * len(words)]


def first_by_outlet(items: Iterable[T], outlet_of: Callable[[T], str]) -> list[T]:
    found: dict[str, T] = {}
    for item in items:
        found.setdefault(outlet_of(item), item)
    return list(found.values())


@lru_cache(8192)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))


def find_headline_source(version: StoryVersion, story_articles: Sequence[ArticleMetadata]) -> ArticleMetadata:
    """Returns the article whose headline a version has. Where that is not stored, the words tell."""
    if stored := next((a for a in story_articles if a.id == version.headline_article), None):
        return stored
    words = _words(version.title)
    return max(story_articles, key=lambda a: (version.title in a.title, len(words & _words(a.title))))


def snippet_limit(max_snippet: int | None, max_length: int) -> int:
    return max_length if max_snippet is None else min(max_snippet, max_length)


def shorten(text: str, max_length: int) -> str:
    """Shortens text to at most `max_length` characters, at the end of a word where there is one."""
    if len(text) <= max_length:
        return text
    kept = text[:max_length].rpartition(" ")[0] or text[: max(max_length - 1, 0)]
    return f"{kept.rstrip(' ,;:.')}…" if kept else ""
