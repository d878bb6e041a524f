"""Summaries made of the articles' own sentences, taken one at a time for what they add for their length."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import fsum
from statistics import mode

from pipeline.stories.candidates import Candidate, candidates, ideas, worth_of_ideas
from pipeline.stories.headlines import bare_headline, most_central
from pipeline.stories.languages import language_of
from pipeline.stories.records import Document, Sentence
from pipeline.stories.words import terms

BREVITY = 0.8  # the power of its length by which a sentence's worth is divided
LEAD_BIAS = 0.4  # and that of its position
CURT = 12  # words; a shorter sentence gains nothing by it, since it seldom says enough
STRANGER = 0.4  # what is left of its merit if it uses a surname that the reader has not met
REPEAT = 0.5  # the share of its terms' worth, already told, that makes it a repeat
RETELLING = 0.4  # the same for a lead, since every lead tells the same event in other words
FILLER = 0.08  # of the best sentence's merit; better to stop short than to go below


def summarize(
    documents: Sequence[Document], words: int = 80, already_told: Sequence[str] = ()
) -> list[Sentence]:
    """At most `words` words, in the language of most articles. A headline stands in if no sentence will do.

    With `already_told`, only what those sentences did not say, which may be nothing.
    """
    if not documents:
        return []
    languages = [language_of(document) for document in documents]
    readable = [language for language, doc in zip(languages, documents, strict=True) if doc.text.strip()]
    language = mode(readable or languages)
    reports = {
        article: list(candidates(document, article, language))
        for article, document in enumerate(documents)
        if languages[article] == language
    }
    known = frozenset(idea for sentence in already_told for idea in ideas(terms(sentence, language)))
    draft = _Draft(documents, worth_of_ideas(documents, reports, language), words, known)
    draft.fill([candidate for report in reports.values() for candidate in report if candidate.stands_alone])
    if draft.chosen or already_told:
        return draft.in_reading_order()
    article = most_central(documents)
    title = bare_headline(documents[article])
    return [Sentence(title, article)] if title else []


@dataclass
class _Draft:
    documents: Sequence[Document]
    worth: dict[str, float]
    words_left: int
    known: frozenset[str]  # the ideas of the last edition
    told: set[str] = field(default_factory=set)  # and of this one, so far
    quoted: Counter[int] = field(default_factory=Counter)  # characters, by article
    chosen: list[Candidate] = field(default_factory=list)

    def fill(self, pool: list[Candidate]) -> None:
        least = FILLER * max((self._merit(c, frozenset()) for c in pool if self._fits(c)), default=0)
        while pool := [c for c in pool if self._fits(c) and not self._repeats(c)]:
            told = self.known | self.told
            best = max(pool, key=lambda candidate: self._merit(candidate, told))
            if self._merit(best, told) <= least:
                return
            self.chosen.append(best)
            self.told |= best.ideas
            self.words_left -= best.length
            self.quoted[best.article] += len(best.text)

    def in_reading_order(self) -> list[Sentence]:
        """The first choice opens, after anything that stood before it in its own article."""

        def place(candidate: Candidate) -> tuple[bool, int]:
            first = self.chosen[0]
            opens = candidate.article == first.article and candidate.position <= first.position
            return not opens, candidate.position

        return [Sentence(candidate.text, candidate.article) for candidate in sorted(self.chosen, key=place)]

    def _fits(self, candidate: Candidate) -> bool:
        limit = self.documents[candidate.article].max_snippet
        allowed = limit is None or self.quoted[candidate.article] + len(candidate.text) <= limit
        return allowed and candidate.length <= self.words_left

    def _repeats(self, candidate: Candidate) -> bool:
        is_lead = candidate.position == 0
        untold = candidate.terms - self.told
        # A lead with a new figure, such as a toll that has risen, is news even in yesterday's words.
        if not (is_lead and any(map(str.isdigit, untold - self.known))):
            untold -= self.known
        return self._total(untold) <= (1 - (RETELLING if is_lead else REPEAT)) * self._total(candidate.terms)

    def _merit(self, candidate: Candidate, told: frozenset[str]) -> float:
        clarity = 1 if candidate.presumes <= told else STRANGER
        cost: float = max(candidate.length, CURT) ** BREVITY * (1 + candidate.position) ** LEAD_BIAS
        return self._total(candidate.ideas - told) * clarity / cost

    def _total(self, some_ideas: Iterable[str]) -> float:
        return fsum(self.worth.get(idea, 0) for idea in some_ideas)
