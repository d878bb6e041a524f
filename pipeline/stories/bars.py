"""How alike two groups must be to make one story.

No one threshold serves. Articles on a crowded topic all resemble each other, so each asks nearly as much of a
partner as its closest rivals offer: the ratio margin of Artetxe and Schwenk (2019), kept within bounds.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from math import sqrt
from statistics import fmean

from pipeline.stories.groups import Group, Pair

RIVALS = 3
MARGIN = 0.95
WEAKEST_RIVAL = 0.3  # so that a lone article does not settle for whatever is nearest
COPY = 0.9  # a syndicated copy is no rival
UNEVEN = 0.15  # the allowance for a headline, which cannot match all that a full article says

# On a quiet topic the closest rivals are the article's own story. A far neighbour shows how quiet it is.
CROWD = 8  # that neighbour's rank
CONTRAST = 3  # the multiple of its likeness that is enough
QUIET_CEILING = 0.35

# For a full article and for a bare headline:
CEILING = 0.52, 0.3  # likeness that is always enough, or a big story's articles would be each other's rivals
RELIEF = 0.2, 0.8  # how far the bar falls as a group grows, since a story told many ways is less uniform
HALF_RELIEF_AT = 16  # articles beyond the first two


def set_demands(articles: Sequence[Group], pairs: Iterable[Pair]) -> None:
    offers: defaultdict[Group, list[float]] = defaultdict(lambda: [WEAKEST_RIVAL] * RIVALS)
    crowds: defaultdict[Group, list[float]] = defaultdict(lambda: [0.0] * CROWD)
    for first, second in pairs:
        likeness = first.likeness(second)
        for article in first, second:
            crowds[article].append(likeness)
            if WEAKEST_RIVAL < likeness < COPY:
                offers[article].append(likeness * first.plausibility(second))
    for article in articles:
        margin = MARGIN * fmean(nlargest(RIVALS, offers[article]))
        clear_of_crowd = max(CONTRAST * nlargest(CROWD, crowds[article])[-1], QUIET_CEILING)
        article.demands = min(margin, clear_of_crowd, _between(*CEILING, article.sparseness))


def bar(first: Group, second: Group) -> float:
    demand = sqrt(first.demands / len(first) * second.demands / len(second))
    demand *= 1 - UNEVEN * abs(first.sparseness / len(first) - second.sparseness / len(second))
    size = len(first) + len(second)
    growth = (size - 2) / (size - 2 + HALF_RELIEF_AT)
    return demand * (1 - growth * _between(*RELIEF, (first.sparseness + second.sparseness) / size))


def _between(article: float, headline: float, sparseness: float) -> float:
    return article + (headline - article) * sparseness
