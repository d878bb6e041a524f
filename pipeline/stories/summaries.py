"""Summaries made of the articles' own sentences, taken one at a time for what they add for their length."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import fsum
from statistics import mode

from pipeline.stories.candidates import Candidate, candidates, ideas, worth_of_ideas
from pipeline.stories.developments import developments, with_details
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
    pool = [candidate for report in reports.values() for candidate in report if candidate.stands_alone]
    news: set[Candidate] = set()
    if already_told:
        news = developments(pool, documents, known, language)
        pool = with_details(news, pool)
    draft = _Draft(documents, worth_of_ideas(documents, reports, language), words, known, news)
    draft.fill(pool)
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
    known: frozenset[str]  # the ideas of earlier editions
    news: set[Candidate]  # which may use them again, since a development must name what it is about
    told: set[str] = field(default_factory=set)  # the ideas of this edition, so far
    quoted: Counter[int] = field(default_factory=Counter)  # characters, by article
    chosen: list[Candidate] = field(default_factory=list)

    def fill(self, pool: list[Candidate]) -> None:
        least = FILLER * max(map(self._merit, filter(self._fits, pool)), default=0)
        while pool := [c for c in pool if self._fits(c) and not self._repeats(c)]:
            best = max(pool, key=self._merit)
            if self._merit(best) <= least:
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

    def _untold(self, candidate: Candidate, some_ideas: frozenset[str]) -> float:
        untold = some_ideas - self.told
        return self._total(untold if candidate in self.news else untold - self.known)

    def _repeats(self, candidate: Candidate) -> bool:
        share = RETELLING if candidate.position == 0 else REPEAT
        return self._untold(candidate, candidate.terms) <= (1 - share) * self._total(candidate.terms)

    def _merit(self, candidate: Candidate) -> float:
        clarity = STRANGER if candidate.presumes - self.told - self.known else 1
        cost: float = max(candidate.length, CURT) ** BREVITY * (1 + candidate.position) ** LEAD_BIAS
        return self._untold(candidate, candidate.ideas) * clarity / cost

    def _total(self, some_ideas: Iterable[str]) -> float:
        return fsum(self.worth.get(idea, 0) for idea in some_ideas)
