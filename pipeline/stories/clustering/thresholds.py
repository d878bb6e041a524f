"""Decides how similar two clusters must be to merge.

No single threshold works. Articles on a crowded topic all resemble each other, so each article requires
nearly the similarity of its nearest neighbours. That is the ratio margin of Artetxe and Schwenk (2019), kept
within bounds.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from math import sqrt
from statistics import fmean

from pipeline.stories.clustering.clusters import ArticleCluster, ClusterPair

NEAREST_NEIGHBOURS = 3
MARGIN = 0.95
NEIGHBOUR_FLOOR = 0.3  # keeps an isolated article from merging with whatever is nearest
COPY_SIMILARITY = 0.9  # a neighbour this similar is a syndicated copy, and is ignored
LENGTH_MISMATCH_DISCOUNT = 0.15  # a headline cannot match everything that a full article says

# On a quiet topic, the nearest neighbours are the article's own story. A farther neighbour gives the
# background similarity, and a multiple of that is enough.
BACKGROUND_RANK = 8
BACKGROUND_MULTIPLE = 3
MIN_BACKGROUND_CAP = 0.35

# Each of these two has a value for a full article, and one for a bare headline.
MAX_THRESHOLD = 0.52, 0.3  # without a cap, a big story's articles would raise each other's thresholds
MAX_SIZE_DISCOUNT = 0.2, 0.8  # the threshold falls as a cluster grows, since a big story is less uniform
HALF_SIZE_DISCOUNT_AT = 16  # articles beyond the first two


def set_min_similarities(singletons: Sequence[ArticleCluster], pairs: Iterable[ClusterPair]) -> None:
    """Sets the similarity that each article requires for a merge, judging by its neighbours."""
    nearest: defaultdict[ArticleCluster, list[float]] = defaultdict(
        lambda: [NEIGHBOUR_FLOOR] * NEAREST_NEIGHBOURS
    )
    background: defaultdict[ArticleCluster, list[float]] = defaultdict(lambda: [0.0] * BACKGROUND_RANK)
    for first, second in pairs:
        similarity = first.similarity(second)
        for article in first, second:
            background[article].append(similarity)
            if NEIGHBOUR_FLOOR < similarity < COPY_SIMILARITY:
                nearest[article].append(similarity * first.similarity_weight(second))
    for article in singletons:
        margin = MARGIN * fmean(nlargest(NEAREST_NEIGHBOURS, nearest[article]))
        background_similarity = nlargest(BACKGROUND_RANK, background[article])[-1]
        background_cap = max(BACKGROUND_MULTIPLE * background_similarity, MIN_BACKGROUND_CAP)
        article.min_similarity = min(margin, background_cap, _interpolate(*MAX_THRESHOLD, article.sparseness))


def merge_threshold(first: ArticleCluster, second: ArticleCluster) -> float:
    threshold = sqrt(first.min_similarity / len(first) * second.min_similarity / len(second))
    mismatch = abs(first.sparseness / len(first) - second.sparseness / len(second))
    threshold *= 1 - LENGTH_MISMATCH_DISCOUNT * mismatch
    size = len(first) + len(second)
    growth = (size - 2) / (size - 2 + HALF_SIZE_DISCOUNT_AT)
    sparseness = (first.sparseness + second.sparseness) / size
    return threshold * (1 - growth * _interpolate(*MAX_SIZE_DISCOUNT, sparseness))


def _interpolate(for_article: float, for_headline: float, sparseness: float) -> float:
    return for_article + (for_headline - for_article) * sparseness
