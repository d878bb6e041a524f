"""Ranks the stories of an edition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import fsum

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipeline.stories.subjects import compare_subjects, to_shares

HALF_FRESH_AT = timedelta(hours=36)
SEEN_WEIGHT = 0.2  # of an article that an earlier edition had
OPINION_WEIGHT = 0.5
SUBJECT_PENALTY = 12.0  # times the squared similarity to a story just above
OUTLET_PENALTY = 0.25  # for a story just above from the same outlet
SECTION_PENALTY = 0.05  # and for one in the same section
PENALTY_DECAY = 0.98  # for each place in between


@dataclass(frozen=True)
class RankedArticle:
    opening: str  # its headline, and the start of its text
    outlet: str
    published: datetime
    language: str = ""
    position: int | None = None  # from 0, in a listing whose order the publisher chose
    weight: float = 1  # of its source
    is_new: bool = True  # whether no earlier edition had it
    is_opinion: bool = False


@dataclass(frozen=True)
class RankedStory:
    articles: Sequence[RankedArticle]  # at least one
    independent_outlets: int
    section: str = ""


def rank(stories: Sequence[RankedStory], now: datetime) -> list[int]:
    """Returns the stories' indexes, the lead story first."""
    if not stories:
        return []
    votes = [_votes_by_outlet(story, now) for story in stories]
    coverage = np.array([_coverage(*pair) for pair in zip(stories, votes, strict=True)])
    outlets = to_shares([dict.fromkeys(by_outlet, 1.0) for by_outlet in votes])
    similarity = compare_subjects([[(a.opening, a.language) for a in story.articles] for story in stories])
    # A widely covered subject adds at most one vote, so it orders the small stories and overturns no big one.
    related = _related_coverage(similarity, outlets, coverage)
    best_votes = np.array([max(by_outlet.values()) for by_outlet in votes])
    scores = coverage + best_votes * related / (related + 2)
    return _diversify(scores, similarity, outlets, np.array([story.section for story in stories]))


def _vote(article: RankedArticle, now: datetime) -> float:
    freshness = 1 / (1 + max((now - article.published) / HALF_FRESH_AT, 0) ** 2)
    # The top place counts about 1.4 times, the tenth as much as an unknown place, and the last 0.9 times.
    placement = 1 if article.position is None else 0.875 + 1.5 / (3 + article.position)
    novelty = 1 if article.is_new else SEEN_WEIGHT
    return article.weight * freshness * placement * novelty * (OPINION_WEIGHT if article.is_opinion else 1)


def _votes_by_outlet(story: RankedStory, now: datetime) -> dict[str, float]:
    votes: defaultdict[str, float] = defaultdict(float)
    for article in story.articles:
        votes[article.outlet] = max(votes[article.outlet], _vote(article, now))
    return votes


def _coverage(story: RankedStory, votes: dict[str, float]) -> float:
    """Sums the outlets' votes, of which syndicated copies share one."""
    return fsum(votes.values()) * min(story.independent_outlets / len(votes), 1)


def _related_coverage(
    similarity: csr_array, outlets: csr_array, coverage: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Returns how much other outlets cover each story's subject. An outlet's own series does not count."""
    by_outlet = similarity @ outlets.multiply(coverage[:, None])
    return np.asarray(by_outlet.sum(axis=1) - by_outlet.multiply(outlets.sign()).sum(axis=1))


def _diversify(
    scores: NDArray[np.float64], similarity: csr_array, outlets: csr_array, sections: NDArray[np.str_]
) -> list[int]:
    """Takes the best story in turn, and marks down those that share its subject, outlets or section."""
    order: list[int] = []
    remaining, penalties = scores.copy(), np.zeros(len(scores))
    subject_penalties, stories_by_outlet = SUBJECT_PENALTY * similarity.power(2), outlets.T.tocsr()
    for _ in scores:
        order.append(best := int(np.argmax(remaining / (1 + penalties))))
        remaining[best] = -np.inf
        added = subject_penalties[[best]] + OUTLET_PENALTY * (outlets[[best]] @ stories_by_outlet)
        penalties = (
            PENALTY_DECAY * penalties + added.toarray()[0] + SECTION_PENALTY * (sections == sections[best])
        )
    return order
