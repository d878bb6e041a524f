"""Tonight's articles join live stories or start new ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import count
from typing import TYPE_CHECKING

from pipeline.progress import Progress, silent
from pipeline.stories.records import Clustering, Document

if TYPE_CHECKING:
    from pipeline.encoders import Encoders

LIVE_FOR = timedelta(days=7)


def cluster(
    documents: Sequence[Document], encoders: Encoders, next_id: int = 1, progress: Progress = silent
) -> Clustering:
    from pipeline.stories.evidence import describe
    from pipeline.stories.linkage import agglomerate, set_bars
    from pipeline.stories.neighbours import likely_pairs

    articles = describe(documents, encoders)
    set_bars(articles, likely_pairs(articles))
    live = {}
    groups = []
    for article in articles:
        if article.stories and (host := live.setdefault(article.stories[0], article)) is not article:
            host.absorb(article)
        else:
            groups.append(article)
    for _ in range(3):
        groups = agglomerate(groups, likely_pairs(groups))
    fresh = count(next_id)
    stories = [0] * len(documents)
    merged = {}
    for group in groups:
        story = min(group.stories) if group.stories else next(fresh)
        merged |= {old: story for old in group.stories if old != story}
        for member in group.members:
            stories[member] = story
    return Clustering(stories, merged)
