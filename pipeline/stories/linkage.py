"""Average-link agglomeration over likely pairs, against a bar that each article sets for itself."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush, nlargest
from itertools import count
from math import sqrt
from statistics import fmean

from pipeline.stories.groups import Group

Pairs = Sequence[tuple[Group, Group]]

RIVALS = 3
MARGIN = 0.8
BASE = 0.05
FLOOR = 0.3
COPY = 0.9
RELUCTANCE = 1.15
PARTNERS = 24


def set_bars(articles: Sequence[Group], pairs: Pairs) -> None:
    nearby = defaultdict(list)
    for first, second in pairs:
        likeness = first.likeness(second)
        if likeness < COPY:
            for article in first, second:
                nearby[article].append(likeness * first.timeliness(second))
    for article in articles:
        article.bars = BASE + MARGIN * fmean(nlargest(RIVALS, nearby[article] + [FLOOR] * RIVALS))


def agglomerate(groups: Sequence[Group], pairs: Pairs) -> list[Group]:
    partners = {group: {} for group in groups}
    queue = []
    ticket = count()

    def offer(first, second):
        partners[first][second] = partners[second][first] = value = _affinity(first, second)
        if value >= 1:
            heappush(queue, (-value, next(ticket), first, second))

    for pair in pairs:
        offer(*pair)
    while queue:
        value, _, first, second = heappop(queue)
        if first not in partners or partners[first].get(second) != -value:
            continue
        host, guest = sorted((first, second), key=lambda group: -len(group.members))
        host.absorb(guest)
        known = {}
        for group in host, guest:
            for other, affinity in partners.pop(group).items():
                if other is not host and other is not guest:
                    del partners[other][group]
                    known[other] = max(affinity, known.get(other, 0))
        partners[host] = {}
        for other in nlargest(PARTNERS, known, key=known.__getitem__):
            offer(host, other)
    return [group for group in groups if group in partners]


def _affinity(first: Group, second: Group) -> float:
    timeliness = first.timeliness(second)
    if first.stories and second.stories:
        if len(first.stories + second.stories) == len(first.members + second.members):
            return 0
        timeliness /= RELUCTANCE
    return timeliness and timeliness * first.likeness(second) / sqrt(first.bar * second.bar)
