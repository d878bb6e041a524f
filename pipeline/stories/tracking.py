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
    from pipeline.stories.groups import Group

# A story takes articles for four days. For the rest of this time, a new one can still be linked to it.
LIVE_FOR = timedelta(days=7)
ACTIVITY = "Grouping articles into stories"
PASSES = 2  # the second compares whole groups, and so finds parts of a big story that the first left apart


def cluster(
    documents: Sequence[Document], encoders: Encoders, next_id: int = 1, progress: Progress = silent
) -> Clustering:
    """Places every document. Those that have a story keep it, unless tonight's news shows two to be one."""
    placed = [document.story for document in documents if document.story is not None]
    if len(placed) == len(documents):
        return Clustering(placed)

    from pipeline.stories.bars import set_demands
    from pipeline.stories.evidence import describe
    from pipeline.stories.linkage import agglomerate
    from pipeline.stories.neighbours import likely_pairs
    from pipeline.stories.timeline import predecessors

    progress(ACTIVITY, 0, PASSES)
    articles = list(describe(documents, encoders))
    pairs = likely_pairs(articles)
    set_demands(articles, pairs)
    groups = _gather_placed(articles)
    if placed:
        pairs = likely_pairs(groups)
    for done in range(PASSES):
        groups = agglomerate(groups, pairs)
        pairs = likely_pairs(groups)
        progress(ACTIVITY, done + 1, PASSES)

    ids = _identify(groups, max(next_id, max(placed, default=next_id - 1) + 1))
    homes = {member: story for group, story in ids.items() for member in group.members}
    return Clustering(
        stories=[homes[index] for index in range(len(documents))],
        merged={old: story for group, story in ids.items() for old in group.stories if old != story},
        follows={ids[later]: ids[earlier] for later, earlier in predecessors(pairs).items()},
    )


def _gather_placed(articles: Sequence[Group]) -> list[Group]:
    """A group for each live story, then the articles that have none."""
    live: dict[int, Group] = {}
    for article in articles:
        if article.stories and (host := live.setdefault(article.stories[0], article)) is not article:
            host.absorb(article)
    return [*live.values(), *(article for article in articles if not article.stories)]


def _identify(groups: Sequence[Group], next_id: int) -> dict[Group, int]:
    """Of merged stories the largest keeps its id, or else the oldest."""
    fresh = count(next_id)
    return {
        group: Counter(sorted(group.stories)).most_common(1)[0][0] if group.stories else next(fresh)
        for group in sorted(groups, key=lambda group: min(group.members))
    }
