"""Summaries made of the articles' own sentences, taken one at a time for what they add for their length."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import fsum
from statistics import mode

from pipeline.stories.candidates import Candidate, candidates, ideas, worth_of_ideas
from pipeline.stories.headlines import bare_headline, most_central
from pipeline.stories.languages import language_of
from pipeline.stories.records import Document, Sentence
from pipeline.stories.standalone import stands_alone, surnames, unexplained_names
from pipeline.stories.words import terms

REPEAT = 0.5  # a sentence with more than this share of its terms already told is a repeat
BREVITY = 0.8  # the power of its length by which a sentence's worth is divided
LEAD_BIAS = 0.3  # and that of its position
STRANGER = 0.6  # what is left of its worth if it uses a surname that the reader has not met
FILLER = 0.12  # of the first sentence's merit; better to stop short than to go below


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
    draft = _Draft(documents, worth_of_ideas(documents, reports, language), words)
    for sentence in already_told:
        draft.told |= ideas(terms(sentence, language))
    chosen = list(draft.write(reports, language))
    if chosen or already_told:
        return [Sentence(c.text, c.article) for c in sorted(chosen, key=lambda c: c.position)]
    article = most_central(documents)
    title = bare_headline(documents[article])
    return [Sentence(title, article)] if title else []


@dataclass
class _Draft:
    documents: Sequence[Document]
    worth: dict[str, float]
    words_left: int
    told: set[str] = field(default_factory=set)
    quoted: Counter[int] = field(default_factory=Counter)  # characters, by article

    def write(self, reports: dict[int, list[Candidate]], language: str) -> Iterator[Candidate]:
        pool = {}
        for report in reports.values():
            introduced: set[str] = set()
            for candidate in report:
                if stands_alone(candidate.text, language):
                    pool[candidate] = set(
                        terms(" ".join(unexplained_names(candidate.text, introduced)), language)
                    )
                introduced |= surnames(candidate.text)
        edition = frozenset(self.told)
        least = 0.0
        while merits := {c: self._merit(c, names) for c, names in pool.items() if self._fits(c, edition)}:
            best = max(merits, key=merits.__getitem__)
            if merits[best] <= least:
                return
            least = least or FILLER * merits[best]
            self.told |= best.ideas
            self.words_left -= best.length
            self.quoted[best.article] += len(best.text)
            yield best

    def _fits(self, candidate: Candidate, edition) -> bool:
        limit = self.documents[candidate.article].max_snippet
        if limit is not None and self.quoted[candidate.article] + len(candidate.text) > limit:
            return False
        return candidate.length <= self.words_left and not self._repeats(candidate, edition)

    def _repeats(self, candidate, edition):
        told = candidate.terms & self.told
        if told <= edition and any(term.isdigit() for term in candidate.terms - told):
            return False
        if WEIGHTED:
            return fsum(self.worth.get(t, 0) ** WEIGHTED for t in told) > REPEAT * fsum(
                self.worth.get(t, 0) ** WEIGHTED for t in candidate.terms
            )
        return len(told) > REPEAT * len(candidate.terms)

    def _merit(self, candidate: Candidate, names: set[str]) -> float:
        gain = fsum(
            self.worth.get(idea, 0) * (PAIRS if " " in idea else 1) for idea in candidate.ideas - self.told
        )
        clarity = 1 if names <= self.told else STRANGER
        return float(gain * clarity / candidate.length**BREVITY / (1 + candidate.position) ** LEAD_BIAS)


WEIGHTED = 0
PAIRS = 1
