"""Which groups are worth comparing. An inverted index with short lists keeps the work linear."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import chain

from pipeline.stories.groups import Group, Pair

KEYS = 16  # the heaviest marks, by which a group is filed and sought
POSTINGS = 40  # the groups kept under one mark
NEIGHBOURS = 12


def likely_pairs(groups: Sequence[Group]) -> list[Pair]:
    """Each group with the few that share most of its heaviest marks; each pair once."""
    users = Counter(chain.from_iterable(group.marks for group in groups))
    keys = [_keys(group, users) for group in groups]
    postings: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
    for index, weights in enumerate(keys):
        for mark, weight in weights:
            postings[mark].append((weight, index))
    shortlists = {mark: nlargest(POSTINGS, filed) for mark, filed in postings.items()}
    pairs = {
        (min(index, other), max(index, other))
        for index, weights in enumerate(keys)
        for other in _best_matches(weights, shortlists)
        if other != index
    }
    return [(groups[first], groups[second]) for first, second in sorted(pairs)]


def _keys(group: Group, users: Counter[str]) -> list[tuple[str, float]]:
    """A mark that no other group has leads nowhere, and on a small night the heaviest are mostly such."""
    shared = [mark for mark in group.marks if users[mark] > 1]
    heaviest = sorted(shared, key=group.marks.__getitem__, reverse=True)[:KEYS]
    return [(mark, group.marks[mark] / len(group)) for mark in heaviest]


def _best_matches(keys: list[tuple[str, float]], shortlists: dict[str, list[tuple[float, int]]]) -> list[int]:
    overlap: defaultdict[int, float] = defaultdict(float)
    for mark, weight in keys:
        for their_weight, other in shortlists[mark]:
            overlap[other] += weight * their_weight
    return sorted(overlap, key=overlap.__getitem__, reverse=True)[: NEIGHBOURS + 1]
