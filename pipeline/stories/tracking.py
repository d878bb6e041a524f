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

    progress(ACTIVITY, 0, 2)
    articles = list(describe(documents, encoders))
    progress(ACTIVITY, 1, 2)
    pairs = likely_pairs(articles)
    set_demands(articles, pairs)
    groups = agglomerate(articles, pairs)
    earlier_stories = predecessors(likely_pairs(groups))
    progress(ACTIVITY, 2, 2)

    ids = _identify(groups, max([next_id, *(story + 1 for story in placed)]))
    homes = {member: story for group, story in ids.items() for member in group.members}
    return Clustering(
        stories=[homes[index] for index in range(len(documents))],
        merged={old: story for group, story in ids.items() for old in group.stories if old != story},
        follows={ids[later]: ids[earlier] for later, earlier in earlier_stories.items()},
    )


def _identify(groups: Sequence[Group], next_id: int) -> dict[Group, int]:
    """Of merged stories the largest keeps its id, or else the oldest."""
    fresh = count(next_id)
    return {
        group: Counter(sorted(group.stories)).most_common(1)[0][0] if group.stories else next(fresh)
        for group in sorted(groups, key=lambda group: min(group.members))
    }
