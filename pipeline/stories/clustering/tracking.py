"""Adds a run's new articles to live stories, or starts new stories with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import timedelta
from itertools import count
from typing import TYPE_CHECKING

from pipeline.progress import Progress, silent
from pipeline.stories.clustering.boilerplate import remove_boilerplate
from pipeline.stories.clustering.clusters import ArticleCluster, start_clusters
from pipeline.stories.clustering.reports import find_reports
from pipeline.stories.records import Clustering, StoryArticle

if TYPE_CHECKING:
    from pipeline.encoders import Encoders

# A story takes articles for four days. For the rest of this period, a new story can still be linked to it.
LIVE_PERIOD = timedelta(days=7)
ACTIVITY = "Clustering articles into stories"


def cluster(
    articles: Sequence[StoryArticle], encoders: Encoders, next_id: int = 1, progress: Progress = silent
) -> Clustering:
    """Assigns every article to a story. One that has a story keeps it, unless new articles cause a merge."""
    assigned = [article.story for article in articles if article.story is not None]
    if len(assigned) == len(articles):
        return Clustering(assigned)

    # These load NumPy.
    from pipeline.stories.clustering.features import describe
    from pipeline.stories.clustering.linkage import agglomerate
    from pipeline.stories.clustering.timeline import find_predecessors

    progress(ACTIVITY, 0, 2)
    reports, report_of = find_reports(remove_boilerplate(articles))
    features = describe(reports, encoders)
    progress(ACTIVITY, 1, 2)
    clusters = agglomerate(start_clusters(articles, report_of), features)
    predecessors = find_predecessors(clusters, [not cluster.stories for cluster in clusters], features)
    progress(ACTIVITY, 2, 2)

    ids = _assign_ids(clusters, max([next_id, *(story + 1 for story in assigned)]))
    story_of = {member: story for cluster, story in ids.items() for member in cluster.members}
    return Clustering(
        stories=[story_of[index] for index in range(len(articles))],
        merged={old: story for cluster, story in ids.items() for old in cluster.stories if old != story},
        follows={ids[later]: ids[earlier] for later, earlier in predecessors.items()},
    )


def link_stories(
    articles: Sequence[StoryArticle], new: Collection[int], encoders: Encoders
) -> dict[int, int]:
    """Maps each story in `new` to the earlier story that it develops, if any. All articles have a story.

    This reaches further back than `cluster`, and cheaply: an article or two for each story is enough, and of
    their texts only what `opening` reads.
    """
    from pipeline.stories.clustering.features import describe
    from pipeline.stories.clustering.timeline import find_predecessors

    if not (articles and new):
        return {}
    reports, report_of = find_reports(remove_boilerplate(articles))
    clusters = start_clusters(articles, report_of)
    links = find_predecessors(clusters, [c.stories[0] in new for c in clusters], describe(reports, encoders))
    return {later.stories[0]: earlier.stories[0] for later, earlier in links.items()}


def _assign_ids(clusters: Sequence[ArticleCluster], next_id: int) -> dict[ArticleCluster, int]:
    # When stories merge, the largest keeps its id. In a tie, the oldest does.
    new_ids = count(next_id)
    return {
        cluster: Counter(sorted(cluster.stories)).most_common(1)[0][0] if cluster.stories else next(new_ids)
        for cluster in sorted(clusters, key=lambda cluster: min(cluster.members))
    }
