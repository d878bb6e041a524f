"""Detects wire copy, so that a text that several outlets ran counts once."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import inf

from pipeline.stories.records import StoryArticle
from pipeline.text.tokens import tokenize

SHINGLE_WORDS = 5
MAX_CHARACTERS = 3000
MIN_SHARED = 0.6  # of the shorter article's shingles; two articles that quote one statement share far less


def find_originals(articles: Sequence[StoryArticle]) -> list[int]:
    """Returns for each article the index of the earliest one with the same text, which may be its own."""
    originals = list(range(len(articles)))
    if len(articles) < 2:
        return originals
    shingles = [_shingles(article) for article in articles]
    first_seen_in: dict[int, int] = {}
    for index in sorted(originals, key=lambda n: _timestamp(articles[n])):
        overlaps = Counter(first_seen_in[shingle] for shingle in shingles[index] if shingle in first_seen_in)
        for earlier, shared in overlaps.most_common(1):
            if shared >= MIN_SHARED * min(len(shingles[index]), len(shingles[earlier])):
                originals[index] = earlier
        first_seen_in.update(dict.fromkeys(shingles[index].difference(first_seen_in), originals[index]))
    return originals


def count_independent_outlets(articles: Sequence[StoryArticle]) -> int:
    """Counts the outlets that were first to run a text. An article with no outlet counts as its own."""
    return len({articles[index].outlet or index for index in find_originals(articles)})


@lru_cache(maxsize=64)  # a story's headline, its summary and its count of outlets each need them
def _shingles(article: StoryArticle) -> frozenset[int]:
    words = tokenize(article.text[:MAX_CHARACTERS]) or tokenize(article.title)
    starts = range(max(len(words) - SHINGLE_WORDS + 1, bool(words)))
    return frozenset(hash(tuple(words[start : start + SHINGLE_WORDS])) for start in starts)


def _timestamp(article: StoryArticle) -> float:
    return article.published.timestamp() if article.published else inf
