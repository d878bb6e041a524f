"""Links a new story to the earlier story that it develops."""

from collections.abc import Iterable

from pipeline.stories.clustering.clusters import ArticleCluster, ClusterPair

MIN_LINK_SIMILARITY = 0.36
MIN_GAP_DAYS = 0.5  # between their first articles; stories that break together do not follow each other
HALF_WEIGHT_DAYS = 30.0  # a gentle decay, so that the later of two similar predecessors is chosen


def find_predecessors(pairs: Iterable[ClusterPair]) -> dict[ArticleCluster, ArticleCluster]:
    """Maps each new story to its predecessor, if any. Links lead back in time, so there are no cycles."""
    links: list[tuple[float, ArticleCluster, ArticleCluster]] = []
    for pair in pairs:
        if all(cluster.days for cluster in pair):
            earlier, later = sorted(pair, key=lambda cluster: cluster.days[0])
            gap = later.days[0] - earlier.days[0]
            if gap >= MIN_GAP_DAYS and not later.stories:
                links.append((earlier.similarity(later) / (1 + gap / HALF_WEIGHT_DAYS), later, earlier))
    links.sort(key=lambda link: link[0])  # the strongest link comes last, and overwrites the others
    return {later: earlier for similarity, later, earlier in links if similarity >= MIN_LINK_SIMILARITY}
