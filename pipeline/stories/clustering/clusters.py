"""A cluster of articles, and the rules that forbid two clusters to merge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from statistics import median

from pipeline.stories.records import StoryArticle
from pipeline.text import opening
from pipeline.text.tokens import count_words

MAX_SPAN_DAYS = 4.0  # from a story's first article to its last
SECONDS_PER_DAY = 86_400


@dataclass(eq=False, slots=True)
class ArticleCluster:
    members: list[int]  # indexes of articles
    reports: set[int]  # indexes of their distinct texts, so that copies count once
    days: list[float]  # the publication times that are known
    stories: list[int]  # the story of each member that an earlier run assigned
    apart_from: set[int]  # the stories that the editor has taken a member out of
    words: int  # in the members' openings
    language: int = 0  # the column of its main language in the features
    background: float = 0.0  # its similarity to other events on its subject
    cohesion: float = 0.0  # the mean similarity between two of its reports, or 0 if it has only one

    @property
    def day(self) -> float:
        return median(self.days) if self.days else nan

    @property
    def has_new_articles(self) -> bool:
        return len(self.stories) < len(self.members)

    def may_merge(self, other: ArticleCluster) -> bool:
        if not (self.apart_from.isdisjoint(other.stories) and other.apart_from.isdisjoint(self.stories)):
            return False
        if self.stories and other.stories and not (self.has_new_articles or other.has_new_articles):
            return False
        days = self.days + other.days
        return not (self.days and other.days) or max(days) - min(days) <= MAX_SPAN_DAYS

    def merge(self, other: ArticleCluster, is_copy: bool = False) -> None:
        self.members += other.members
        self.reports |= set() if is_copy else other.reports
        self.days += other.days
        self.stories += other.stories
        self.apart_from |= other.apart_from
        self.words += other.words


def start_clusters(articles: Sequence[StoryArticle], report_of: Sequence[int]) -> list[ArticleCluster]:
    """Returns a cluster for each live story, and one for each new report with its copies of the same day."""
    clusters: dict[object, ArticleCluster] = {}
    for index, (article, report) in enumerate(zip(articles, report_of, strict=True)):
        days = [article.published.timestamp() / SECONDS_PER_DAY] if article.published else []
        stories = [] if article.story is None else [article.story]
        words = count_words(opening(article.title, article.text))
        single = ArticleCluster([index], {report}, days, stories, set(article.apart_from), words)
        key = (report, *map(int, days), article.apart_from) if article.story is None else article.story
        if (first := clusters.setdefault(key, single)) is not single:
            first.merge(single)
    return list(clusters.values())
