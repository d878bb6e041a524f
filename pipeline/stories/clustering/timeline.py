"""Links a new story to the earlier story that it develops."""

from collections.abc import Sequence

import numpy as np

from pipeline.encoders import Matrix
from pipeline.stories.clustering.clusters import ArticleCluster
from pipeline.stories.clustering.features import Features
from pipeline.stories.clustering.neighbours import find_neighbours
from pipeline.stories.clustering.thresholds import ByLength

MIN_LINK_SIMILARITY = ByLength(0.19, 0.5, 45)  # short texts match by chance more often
LINK_MARGIN = 0.1  # above the background
MIN_GAP_DAYS = 0.5  # between their first articles; stories that break together do not follow each other
HALF_WEIGHT_DAYS = 120.0  # a gentle decay, so that the later of two similar predecessors is chosen


def find_predecessors(
    clusters: Sequence[ArticleCluster], new: Sequence[bool], reports: Features
) -> dict[ArticleCluster, ArticleCluster]:
    """Maps each new story to its predecessor, if any. Links lead back in time, so there are no cycles."""
    features = reports.pool([sorted(cluster.reports) for cluster in clusters])
    starts = np.array([min(cluster.days, default=np.nan) for cluster in clusters], np.float32)
    queries = np.flatnonzero(new)
    near = find_neighbours(features, starts, queries, _weigh_gap)
    nearest = near.indexes[:, 0]
    words = np.array([cluster.words / len(cluster.members) for cluster in clusters])
    minimums = [MIN_LINK_SIMILARITY.at(mean) for mean in (words[queries] + words[nearest]) / 2]
    is_linked = near.similarities[:, 0] >= np.maximum(near.background + LINK_MARGIN, minimums)
    links = zip(queries[is_linked], nearest[is_linked], strict=True)
    return {clusters[later]: clusters[earlier] for later, earlier in links}


def _weigh_gap(days: Matrix) -> Matrix:
    return np.where(days >= MIN_GAP_DAYS, 1 / (1 + abs(days) / HALF_WEIGHT_DAYS), 0)
