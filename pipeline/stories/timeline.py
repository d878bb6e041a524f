"""Which earlier story a new one is a later development of."""

from collections.abc import Iterable

from pipeline.stories.groups import Group, Pair

RELATED = 0.36  # likeness, whatever the time between them
LATER = 0.5  # days between their beginnings; stories that break together are neighbours, not episodes
FADES_IN = 30.0  # days; gently, so that of two like episodes the later one is chosen


def predecessors(pairs: Iterable[Pair]) -> dict[Group, Group]:
    """For the new stories that have one. A link always leads back in time, so there are no cycles."""
    links: list[tuple[float, Group, Group]] = []
    for pair in pairs:
        if all(group.days for group in pair):
            earlier, later = sorted(pair, key=lambda group: group.days[0])
            gap = later.days[0] - earlier.days[0]
            if gap >= LATER and not later.stories:
                links.append((earlier.likeness(later) / (1 + gap / FADES_IN), later, earlier))
    links.sort(key=lambda link: link[0])  # the strongest comes last, and stays
    return {later: earlier for strength, later, earlier in links if strength >= RELATED}
