"""Decides how similar two clusters must be to merge.

No single threshold works, because articles on a crowded subject all resemble each other. A pair must
stand out from its background, as in cross-domain similarity local scaling (Conneau et al., 2018).
"""

from math import sqrt
from typing import NamedTuple

from pipeline.stories.clustering.clusters import ArticleCluster


class ByLength(NamedTuple):
    """A value that depends on how many words the articles' openings have."""

    for_long: float
    for_short: float
    halfway_words: int

    def at(self, words: float) -> float:
        return self.for_long + (self.for_short - self.for_long) / (1 + (words / self.halfway_words) ** 2)


MIN_BACKGROUND = 0.14  # in a small batch, an article would otherwise join whatever is nearest
MAX_BACKGROUND = 0.3  # neighbours closer than this are likely to be the article's own story
MARGIN = ByLength(0.125, 0.215, 70)  # short texts match by chance more often
COHESION_WEIGHT = ByLength(1, 0, 30)
MAX_COHESION_MARGIN = 0.45
MAX_SIZE_DISCOUNT = ByLength(0.2, 0.82, 30)  # a big story is less uniform, above all in its headlines
HALF_SIZE_DISCOUNT_AT = 6  # reports beyond the first two
PUBLISHED_MARGIN = 0.03  # merging two published stories retires a URL, so it takes more similarity


def merge_threshold(first: ArticleCluster, second: ArticleCluster) -> float:
    words = (first.words + second.words) / (len(first.members) + len(second.members))
    background = (
        sum(min(max(side.background, MIN_BACKGROUND), MAX_BACKGROUND) for side in (first, second)) / 2
    )
    threshold = background + MARGIN.at(words)
    if first.language == second.language:
        # On a crowded subject, two groups that are each closer within than to the other are two events.
        limit = min((first.background + second.background) / 2, background) + MAX_COHESION_MARGIN
        cohesion = min(sqrt(first.cohesion * second.cohesion), limit)
        threshold = max(threshold, cohesion * COHESION_WEIGHT.at(words))
    growth = len(first.reports) + len(second.reports) - 2
    threshold *= 1 - MAX_SIZE_DISCOUNT.at(words) * growth / (growth + HALF_SIZE_DISCOUNT_AT)
    return threshold + PUBLISHED_MARGIN * bool(first.stories and second.stories)
