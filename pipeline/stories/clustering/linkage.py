"""Average-linkage agglomerative clustering over a graph of nearest neighbours."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from math import comb

import numpy as np

from pipeline.encoders import Matrix
from pipeline.stories.clustering.clusters import ArticleCluster
from pipeline.stories.clustering.features import Features
from pipeline.stories.clustering.neighbours import find_neighbours
from pipeline.stories.clustering.similarity import adjust
from pipeline.stories.clustering.thresholds import merge_threshold

HALF_WEIGHT_DAYS = 3.0  # the gap in time at which similarity counts half
UNDATED_WEIGHT = 0.9  # how much similarity counts when the gap is unknown
COPY_SIMILARITY = 0.85  # reports this similar are one text, lightly edited
MAX_PASSES = 12

Graph = dict[int, dict[int, float]]  # similarities, by the indexes of two clusters


def agglomerate(clusters: list[ArticleCluster], reports: Features) -> list[ArticleCluster]:
    """Merges clusters in passes, each of which finds the neighbours anew.

    At first, a big story's articles are each other's background. Once they have merged, they count as one.
    """
    active = {cluster for cluster in clusters if cluster.has_new_articles}
    for _ in range(MAX_PASSES):
        graph = _build_graph(clusters, active, reports.pool([sorted(c.reports) for c in clusters]))
        merged, touched = _merge_best_first(clusters, graph)
        active = {clusters[index] for index in touched - merged if clusters[index].has_new_articles}
        clusters = [cluster for index, cluster in enumerate(clusters) if index not in merged]
        if not active:
            break
    return clusters


def _build_graph(
    clusters: Sequence[ArticleCluster], active: set[ArticleCluster], features: Features
) -> Graph:
    """Links the active clusters to their neighbours, and measures the background and cohesion of both."""
    days = np.array([cluster.day for cluster in clusters], np.float32)
    queries = np.flatnonzero([cluster in active for cluster in clusters])
    near = find_neighbours(features, days, queries, _weigh_gap)
    rows, ranks = np.nonzero(near.similarities > 0)
    first, second = queries[rows], near.indexes[rows, ranks]
    similarities = near.similarities[rows, ranks] + adjust(features, first, second)
    graph: Graph = defaultdict(dict)
    for one, other, similarity in zip(first.tolist(), second.tolist(), similarities.tolist(), strict=True):
        graph[one][other] = graph[other][one] = similarity

    others = np.setdiff1d(second, queries)
    for indexes, found in (queries, near), (others, find_neighbours(features, days, others, _weigh_gap)):
        for index, background, own in zip(
            indexes, found.background.tolist(), found.own.tolist(), strict=True
        ):
            cluster, size = clusters[index], len(clusters[index].reports)
            cluster.language = int(features.languages[index].argmax())
            # A cluster's similarity to itself includes that of each report to itself.
            cohesion = size > 1 and (size * own - (1 if cluster.days else UNDATED_WEIGHT)) / (size - 1)
            cluster.background, cluster.cohesion = (
                background,
                cohesion if 0 < cohesion < COPY_SIMILARITY else 0,
            )
    return graph


def _weigh_gap(days: Matrix) -> Matrix:
    return np.where(np.isnan(days), UNDATED_WEIGHT, 1 / (1 + (days / HALF_WEIGHT_DAYS) ** 2))


def _merge_best_first(clusters: Sequence[ArticleCluster], graph: Graph) -> tuple[set[int], set[int]]:
    """Returns the clusters that were merged into others, and those that grew or lie next to one that did."""

    def shortfall(first: int, second: int) -> float:
        return merge_threshold(clusters[first], clusters[second]) - graph[first][second]

    queue = [
        (shortfall(first, second), first, second)
        for first in graph
        for second in graph[first]
        if first < second
    ]
    heapify(queue)
    merged: set[int] = set()
    touched: set[int] = set()
    while queue and queue[0][0] < 0:
        priority, kept, gone = heappop(queue)
        is_current = merged.isdisjoint((kept, gone)) and priority == shortfall(kept, gone)
        if is_current and clusters[kept].may_merge(clusters[gone]):
            share = _merge(clusters[kept], clusters[gone], graph[kept][gone])
            merged.add(gone)
            neighbours = (graph[kept].keys() | graph[gone].keys()) - merged
            touched |= neighbours
            for other in neighbours - {kept}:
                # A pair that the graph lacks counts as unrelated, until the next pass measures it.
                mean = (1 - share) * graph[kept].get(other, 0) + share * graph[gone].get(other, 0)
                graph[kept][other] = graph[other][kept] = mean
                heappush(queue, (shortfall(kept, other), kept, other))
    return merged, touched


def _merge(kept: ArticleCluster, gone: ArticleCluster, similarity: float) -> float:
    """Returns the share that `gone` has in the merged cluster."""
    if similarity >= COPY_SIMILARITY:
        kept.merge(gone, is_copy=True)
        return 0
    size, added = len(kept.reports), len(gone.reports)
    within = comb(size, 2) * kept.cohesion + comb(added, 2) * gone.cohesion
    kept.cohesion = (within + size * added * similarity) / comb(size + added, 2)
    kept.background = (size * kept.background + added * gone.background) / (size + added)
    kept.merge(gone)
    return added / (size + added)
