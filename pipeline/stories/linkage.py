"""Average-link agglomeration over a sparse graph of likely pairs."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush, nlargest
from itertools import count

from pipeline.stories.bars import bar
from pipeline.stories.groups import Group, Pair

PARTNERS = 24  # the most that a group is compared with after it has grown
RELUCTANCE = 1.15  # merging two published stories retires an address, so it takes more

Graph = dict[Group, dict[Group, float]]


def agglomerate(groups: Sequence[Group], pairs: Iterable[Pair]) -> list[Group]:
    """Joins the pair that clears its bar by most, until none does. Returns the groups that are left."""
    graph: Graph = {group: {} for group in groups}
    queue: list[tuple[float, int, Group, Group]] = []
    tiebreaker = count()

    def compare(first: Group, second: Group) -> None:
        graph[first][second] = graph[second][first] = affinity = _affinity(first, second)
        if affinity >= 1:
            heappush(queue, (-affinity, next(tiebreaker), first, second))

    for pair in pairs:
        compare(*pair)
    while queue:
        priority, _, first, second = heappop(queue)
        if graph.get(first, {}).get(second) != -priority:  # one of them has changed since
            continue
        guest, host = sorted((first, second), key=len)
        partners = _detach(graph, host, guest)
        host.absorb(guest)
        graph[host] = {}
        for partner in partners:
            compare(host, partner)
    return [group for group in groups if group in graph]


def _detach(graph: Graph, host: Group, guest: Group) -> list[Group]:
    """Takes both out of the graph, and returns the best of their other partners."""
    best: dict[Group, float] = {}
    for group in host, guest:
        for partner, affinity in graph.pop(group).items():
            del graph[partner][group]
            best[partner] = max(affinity, best.get(partner, 0))
    del best[guest]
    return nlargest(PARTNERS, best, key=best.__getitem__)


def _affinity(first: Group, second: Group) -> float:
    """1 or more where the two are one story."""
    weight = first.plausibility(second)
    if first.stories and second.stories:
        has_news = len(first.stories) + len(second.stories) < len(first) + len(second)
        weight *= has_news / RELUCTANCE
    return weight and weight * first.likeness(second) / bar(first, second)
