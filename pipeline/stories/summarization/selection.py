"""Selects sentences greedily: each step takes the one that adds most for its length."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import fsum

from pipeline.stories.records import SummarySentence
from pipeline.stories.reports import Reports
from pipeline.stories.summarization.candidates import CandidateSentence

# A sentence's score is the weight of its new n-grams, divided by these powers of its length and position.
LENGTH_EXPONENT = 0.8
POSITION_EXPONENT = 0.4
MIN_SCORED_WORDS = 12  # a shorter sentence gets no advantage, since it seldom says enough
UNKNOWN_NAME_FACTOR = 0.4  # scales the score of a sentence with a surname that the reader has not met
MAX_OVERLAP = 0.5  # a sentence is redundant once this share of its terms' weight is covered
MAX_LEAD_OVERLAP = 0.4  # lower for a lead, since every lead reports the same event in other words
MIN_RELATIVE_SCORE = 0.08  # of the opening's score; a summary stops short rather than go below it

CanFollow = Callable[[CandidateSentence, Sequence[CandidateSentence]], bool]


@dataclass
class SummaryBuilder:
    reports: Reports
    ngram_weights: dict[str, float]
    words_left: int
    previous_ngrams: frozenset[str] = frozenset()  # covered by earlier editions
    # Developments may repeat those n-grams, since they must name what they are about.
    developments: set[CandidateSentence] = field(default_factory=set)
    covered: set[str] = field(default_factory=set)  # the n-grams of the sentences selected so far
    quoted_characters: Counter[int] = field(default_factory=Counter)  # by article
    selected: list[CandidateSentence] = field(default_factory=list)
    opening_score: float = 0

    def select_opening(self, pool: list[CandidateSentence]) -> None:
        if fitting := list(filter(self._fits, pool)):
            self._select(max(fitting, key=self._score))

    def select_from(self, pool: list[CandidateSentence], can_follow: CanFollow = lambda *_: True) -> None:
        while pool := [c for c in pool if self._fits(c) and not self._is_redundant(c)]:
            best = max((c for c in pool if can_follow(c, self.selected)), key=self._score, default=None)
            if best is None or self._score(best) <= MIN_RELATIVE_SCORE * self.opening_score:
                return
            self._select(best)

    def in_reading_order(self) -> list[SummarySentence]:
        # The first sentence selected comes first, after any that precede it in its own article.
        def sort_key(candidate: CandidateSentence) -> tuple[bool, int]:
            first = self.selected[0]
            opens = candidate.article == first.article and candidate.position <= first.position
            return not opens, candidate.position

        return [SummarySentence(c.text, c.article) for c in sorted(self.selected, key=sort_key)]

    def _select(self, candidate: CandidateSentence) -> None:
        if not self.selected:
            self.opening_score = self._score(candidate)
        self.selected.append(candidate)
        self.covered |= candidate.ngrams
        self.words_left -= candidate.word_count
        self.quoted_characters[candidate.article] += len(candidate.text)

    def _fits(self, candidate: CandidateSentence) -> bool:
        limit = self.reports.articles[candidate.article].max_snippet
        allowed = limit is None or self.quoted_characters[candidate.article] + len(candidate.text) <= limit
        return allowed and candidate.word_count <= self.words_left

    def _is_redundant(self, candidate: CandidateSentence) -> bool:
        if any(_share_most_terms(candidate, other) for other in self.selected):
            return True
        max_overlap = MAX_LEAD_OVERLAP if candidate.position == 0 else MAX_OVERLAP
        new_weight = self._new_weight(candidate, candidate.terms)
        return new_weight <= (1 - max_overlap) * self._total_weight(candidate.terms)

    def _score(self, candidate: CandidateSentence) -> float:
        clarity = UNKNOWN_NAME_FACTOR if candidate.bare_surnames - self.covered - self.previous_ngrams else 1
        length = max(candidate.word_count, MIN_SCORED_WORDS)
        cost: float = length**LENGTH_EXPONENT * (1 + candidate.position) ** POSITION_EXPONENT
        return (
            self._new_weight(candidate, candidate.ngrams)
            * clarity
            * self.reports.freshness[candidate.article]
            / cost
        )

    def _new_weight(self, candidate: CandidateSentence, ngrams: frozenset[str]) -> float:
        new = ngrams - self.covered
        return self._total_weight(new if candidate in self.developments else new - self.previous_ngrams)

    def _total_weight(self, ngrams: Iterable[str]) -> float:
        return fsum(self.ngram_weights.get(ngram, 0) for ngram in ngrams)


def _share_most_terms(first: CandidateSentence, second: CandidateSentence) -> bool:
    return len(first.terms & second.terms) > MAX_OVERLAP * min(len(first.terms), len(second.terms))
