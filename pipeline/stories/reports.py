"""Selects the articles that may give a story its headline and summary, and weighs them by age."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import mode

from pipeline.stories.records import StoryArticle
from pipeline.stories.syndication import find_originals
from pipeline.stories.tolls import Toll, find_outdated_tolls, find_tolls
from pipeline.stories.tone import reads_as_opinion
from pipeline.text.languages import detect_language
from pipeline.text.tokens import tokenize

HALF_LIFE = timedelta(hours=24)
MIN_FRESHNESS = 0.1  # so that old reports still supply the background


@dataclass(frozen=True)
class Reports:
    language: str
    articles: dict[int, StoryArticle]  # by their index in the story
    freshness: dict[int, float]  # 1 for the latest
    originals: dict[int, int]  # syndicated copies have the same value
    outdated_tolls: frozenset[Toll]

    def is_outdated(self, text: str) -> bool:
        return bool(self.outdated_tolls) and not self.outdated_tolls.isdisjoint(
            find_tolls(text, self.language)
        )


def select_reports(articles: Sequence[StoryArticle], language: str) -> Reports:
    """Prefers news to other genres, then `language` to the commonest one, then reports to comment."""
    indices = _prefer(range(len(articles)), lambda n: bool((articles[n].title + articles[n].text).strip()))
    indices = _prefer(indices, lambda n: articles[n].genre not in ("promotion", "filler"))
    indices = _prefer(indices, lambda n: articles[n].genre != "opinion")

    languages = {
        n: detect_language(articles[n].title, articles[n].text, articles[n].language) for n in indices
    }
    language = next(iter(tokenize(language.replace("_", "-"))), "")
    if language not in languages.values():
        language = mode(languages[n] for n in _prefer(indices, lambda n: bool(articles[n].text.strip())))
    indices = [n for n in indices if languages[n] == language]
    indices = _prefer(indices, lambda n: not reads_as_opinion(articles[n], language))

    selected = [articles[n] for n in indices]
    return Reports(
        language,
        dict(zip(indices, selected, strict=True)),
        dict(zip(indices, _weigh_by_age(selected), strict=True)),
        dict(zip(indices, find_originals(selected), strict=True)),
        find_outdated_tolls(selected, language),
    )


def _prefer(indices: Sequence[int], is_preferred: Callable[[int], bool]) -> Sequence[int]:
    return indices if len(indices) < 2 else list(filter(is_preferred, indices)) or indices


def _weigh_by_age(articles: Sequence[StoryArticle]) -> list[float]:
    times = sorted(article.published.timestamp() for article in articles if article.published)
    if not times:
        return [1] * len(articles)
    # Among several reports, age counts from the second latest, so that one late sidelight does not take over.
    latest, median = times[-2 if len(times) > 3 else -1], times[len(times) // 2]
    ages = (latest - (article.published.timestamp() if article.published else median) for article in articles)
    return [max(0.5 ** (max(age, 0) / HALF_LIFE.total_seconds()), MIN_FRESHNESS) for age in ages]
