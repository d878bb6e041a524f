"""Average-link agglomeration over a sparse set of likely pairs."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import count

from pipeline.stories.bars import bar
from pipeline.stories.groups import Group, Pair

RELUCTANCE = 1.15  # merging two published stories retires an address, so it takes more


def agglomerate(articles: Sequence[Group], pairs: Iterable[Pair]) -> list[Group]:
    """Starts from the live stories and joins pairs that clear their bar, best first. Returns what is left.

    A pair whose groups have grown is judged again only when its turn comes, so a merge costs no comparisons.
    """
    hosts = _gather_placed(articles)
    sizes: dict[Pair, int] = {}  # of each pair, when it was last judged
    queue: list[tuple[float, int, int, Group, Group]] = []
    tiebreaker = count()

    def current(group: Group) -> Group:
        while group in hosts:
            group = hosts[group]
        return group

    def judge(*pair: Group) -> None:
        first, second = map(current, pair)
        size = len(first) + len(second)
        if first is not second and sizes.get((first, second)) != size:
            sizes[first, second] = size
            heappush(queue, (-_affinity(first, second), next(tiebreaker), size, first, second))

    for pair in pairs:
        judge(*pair)
    while queue:
        priority, _, size, first, second = heappop(queue)
        if first in hosts or second in hosts or size != len(first) + len(second):
            judge(first, second)
        elif -priority >= 1:
            guest, host = sorted((first, second), key=len)
            host.absorb(guest)
            hosts[guest] = host
    return [group for group in articles if group not in hosts]


def _gather_placed(articles: Sequence[Group]) -> dict[Group, Group]:
    """Each live story's first article absorbs the others. Returns who went into whom."""
    live: dict[int, Group] = {}
    hosts = {}
    for article in articles:
        if article.stories and (host := live.setdefault(article.stories[0], article)) is not article:
            host.absorb(article)
            hosts[article] = host
    return hosts


def _affinity(first: Group, second: Group) -> float:
    """1 or more where the two are one story."""
    weight = first.plausibility(second)
    if first.stories and second.stories:
        has_news = len(first.stories) + len(second.stories) < len(first) + len(second)
        weight *= has_news / RELUCTANCE
    return weight and weight * first.likeness(second) / bar(first, second)
