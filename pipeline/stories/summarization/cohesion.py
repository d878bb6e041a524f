"""Decides whether a sentence can follow the summary so far without losing the reader."""

from collections.abc import Sequence

from pipeline.stories.reports import Reports
from pipeline.stories.summarization.candidates import CandidateSentence

MIN_AGREEMENT = 0.4  # the share of a sentence's terms that must be found elsewhere
TOP_SENTENCES = 3  # in which a report gives its main facts


class Cohesion:
    def __init__(
        self, reports: Reports, candidates: dict[int, list[CandidateSentence]], headline: frozenset[str]
    ) -> None:
        self._headline, self._originals, self._candidates = headline, reports.originals, candidates
        self._terms_by_report = {
            reports.originals[index]: frozenset().union(*(sentence.terms for sentence in sentences))
            for index, sentences in candidates.items()
        }

    def can_follow(self, candidate: CandidateSentence, selected: Sequence[CandidateSentence]) -> bool:
        """Accepts the next sentence of a quoted article, or one on the subject that is not a sidelight."""
        if any((c.article, c.position + 1) == (candidate.article, candidate.position) for c in selected):
            return True
        known = self._headline.union(*(c.terms for c in selected))
        if candidate.presupposed and candidate.presupposed.isdisjoint(known):
            return False
        return self._is_main_fact(candidate, known) or self._is_corroborated(candidate, known)

    def _is_main_fact(self, candidate: CandidateSentence, known: frozenset[str]) -> bool:
        """Returns whether the sentence is near the top of an article that leads with the same event."""
        lead = self._candidates[candidate.article][0]
        return candidate.position < TOP_SENTENCES and _agrees(lead.terms, known)

    def _is_corroborated(self, candidate: CandidateSentence, known: frozenset[str]) -> bool:
        own = self._originals[candidate.article]
        others = [terms for report, terms in self._terms_by_report.items() if report != own]
        is_linked = not candidate.terms.isdisjoint(known)
        return is_linked and (not others or any(_agrees(candidate.terms - known, terms) for terms in others))


def _agrees(terms: frozenset[str], others: frozenset[str]) -> bool:
    return len(terms & others) >= MIN_AGREEMENT * len(terms)
