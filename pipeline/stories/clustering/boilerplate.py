"""Removes what an outlet repeats on article after article, since it says nothing about any of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pipeline.stories.records import StoryArticle

MIN_REPEATS = 4  # under different headlines; fewer may be one article and its updates
MIN_NOTICE_CHARACTERS = 40  # a shorter line does little harm


def remove_boilerplate(articles: Sequence[StoryArticle]) -> list[StoryArticle]:
    """Removes each outlet's recurring paragraphs and placeholder photos, and the headlines of its series."""
    cleaned = list(articles)
    by_outlet = defaultdict(list)
    for index, article in enumerate(articles):
        if article.outlet:
            by_outlet[article.outlet].append(index)
    for indexes in by_outlet.values():
        distinct = {articles[index].title: articles[index] for index in indexes}.values()
        notices = _find_repeated(_paragraphs(article) for article in distinct)
        placeholders = _find_repeated(article.photos for article in distinct)
        series = _find_repeated(frozenset([_mask_figures(article.title)]) for article in distinct)
        for index in indexes:
            text = articles[index].text
            for notice in sorted(notices & _paragraphs(articles[index])):
                text = text.replace(notice, "")
            title = "" if _mask_figures(articles[index].title) in series else articles[index].title
            photos = articles[index].photos - placeholders
            cleaned[index] = replace(articles[index], title=title, text=text, photos=photos)
    return cleaned


def _mask_figures(headline: str) -> str:
    """Returns a key that the parts of a series share, such as "News at 6" and "News at 10"."""
    return re.sub(r"\d+", "0", headline)


def _paragraphs(article: StoryArticle) -> frozenset[str]:
    return frozenset(line for line in article.text.split("\n") if len(line) >= MIN_NOTICE_CHARACTERS)


def _find_repeated(parts_by_article: Iterable[frozenset[str]]) -> set[str]:
    counts = Counter(part for parts in parts_by_article for part in parts)
    return {part for part, count in counts.items() if count >= MIN_REPEATS}
