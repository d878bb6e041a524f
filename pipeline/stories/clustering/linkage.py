"""Average-linkage agglomerative clustering over a sparse set of candidate pairs."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import count

from pipeline.stories.clustering.clusters import ArticleCluster, ClusterPair
from pipeline.stories.clustering.thresholds import merge_threshold

PUBLISHED_MERGE_PENALTY = 1.15  # merging two published stories retires a URL, so it takes more similarity


def agglomerate(singletons: Sequence[ArticleCluster], pairs: Iterable[ClusterPair]) -> list[ArticleCluster]:
    """Starts from the live stories, and merges the pairs that reach their threshold, best first.

    A pair whose clusters have grown is scored again only when its turn comes, so a merge compares nothing.
    """
    merged_into = _merge_live_stories(singletons)
    scored_sizes: dict[ClusterPair, int] = {}  # each pair's size when it was last scored
    queue: list[tuple[float, int, int, ArticleCluster, ArticleCluster]] = []
    tiebreaker = count()

    def find_root(cluster: ArticleCluster) -> ArticleCluster:
        while cluster in merged_into:
            cluster = merged_into[cluster]
        return cluster

    def enqueue(*pair: ArticleCluster) -> None:
        first, second = map(find_root, pair)
        size = len(first) + len(second)
        if first is not second and scored_sizes.get((first, second)) != size:
            scored_sizes[first, second] = size
            heappush(queue, (-_merge_score(first, second), next(tiebreaker), size, first, second))

    for pair in pairs:
        enqueue(*pair)
    while queue:
        priority, _, size, first, second = heappop(queue)
        if first in merged_into or second in merged_into or size != len(first) + len(second):
            enqueue(first, second)
        elif -priority >= 1:
            smaller, larger = sorted((first, second), key=len)
            larger.merge(smaller)
            merged_into[smaller] = larger
    return [cluster for cluster in singletons if cluster not in merged_into]


def _merge_live_stories(singletons: Sequence[ArticleCluster]) -> dict[ArticleCluster, ArticleCluster]:
    """Merges each live story's articles into its first one. Returns the cluster that each was merged into."""
    roots: dict[int, ArticleCluster] = {}
    merged_into = {}
    for article in singletons:
        if article.stories and (root := roots.setdefault(article.stories[0], article)) is not article:
            root.merge(article)
            merged_into[article] = root
    return merged_into


def _merge_score(first: ArticleCluster, second: ArticleCluster) -> float:
    """Returns 1 or more if the two clusters are one story."""
    weight = first.similarity_weight(second)
    if first.stories and second.stories:
        has_new_articles = len(first.stories) + len(second.stories) < len(first) + len(second)
        weight *= has_new_articles / PUBLISHED_MERGE_PENALTY
    return weight and weight * first.similarity(second) / merge_threshold(first, second)
