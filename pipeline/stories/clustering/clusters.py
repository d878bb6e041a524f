"""A cluster holds sums over its articles, so two clusters compare as cheaply as two articles."""

from __future__ import annotations

from bisect import insort
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.encoders import Matrix

HALF_WEIGHT_DAYS = 3.0  # the gap in time at which similarity counts half
MAX_SPAN_DAYS = 4.0  # from a story's first article to its last
UNDATED_WEIGHT = 0.9  # how much similarity counts when the gap in time is unknown
SAME_OUTLET_DISCOUNT = 0.15  # the share of two articles' similarity that is attributed to house style


@dataclass(eq=False, slots=True)
class ArticleCluster:
    members: list[int]  # indexes of articles
    embedding: Matrix  # the sum of their embeddings
    term_weights: dict[str, float]  # the sum of their weights for terms; a photo counts as a term
    sparseness: float  # the sum of how little text each has: near 1 for a headline, near 0 for a full article
    days: list[float]  # the publication times that are known, in order
    outlets: set[str]
    stories: list[int]  # the story of each member that an earlier run assigned
    min_similarity: float = 0.0  # the sum of the similarity that each member requires for a merge

    def __len__(self) -> int:
        return len(self.members)

    def merge(self, other: ArticleCluster) -> None:
        self.members += other.members
        self.embedding = self.embedding + other.embedding
        for term, weight in other.term_weights.items():
            self.term_weights[term] = self.term_weights.get(term, 0) + weight
        self.sparseness += other.sparseness
        for day in other.days:
            insort(self.days, day)
        self.outlets |= other.outlets
        self.stories += other.stories
        self.min_similarity += other.min_similarity

    def similarity(self, other: ArticleCluster) -> float:
        """Returns the mean similarity between an article of each cluster. It is 1 for two copies."""
        shorter, longer = sorted((self.term_weights, other.term_weights), key=len)
        total = sum([weight * longer[term] for term, weight in shorter.items() if term in longer])
        return (total + float(self.embedding.dot(other.embedding))) / (len(self) * len(other))

    def similarity_weight(self, other: ArticleCluster) -> float:
        """Returns how much the clusters' similarity counts, given when and where their articles appeared."""
        same_outlet = len(self.outlets & other.outlets) / (len(self) * len(other))
        return self._time_weight(other) * (1 - SAME_OUTLET_DISCOUNT * same_outlet)

    def _time_weight(self, other: ArticleCluster) -> float:
        if not (self.days and other.days):
            return UNDATED_WEIGHT
        if max(self.days[-1], other.days[-1]) - min(self.days[0], other.days[0]) > MAX_SPAN_DAYS:
            return 0
        gap = self.days[len(self.days) // 2] - other.days[len(other.days) // 2]
        return 1 / (1 + (gap / HALF_WEIGHT_DAYS) ** 2)


ClusterPair = tuple[ArticleCluster, ArticleCluster]
