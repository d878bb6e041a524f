"""Summaries made of the articles' own sentences.

A word or pair of words is worth the more, the more reports use it and the earlier they do. Sentences are
taken one at a time for the worth that they add for their length.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from pipeline.stories.headlines import bare_headline, most_central
from pipeline.stories.languages import language_of
from pipeline.stories.records import Document, Sentence
from pipeline.stories.sentences import prose
from pipeline.stories.standalone import stands_alone
from pipeline.stories.syndication import first_versions
from pipeline.stories.words import length_in_words, terms

DECAY = 0.5
LENGTH = 0.7
POSITION = 0.3
REPEAT = 0.5
CONSENSUS = 1.5
PAIRS = 1.0


@dataclass(frozen=True)
class Candidate:
    sentence: Sentence
    position: int
    length: int
    terms: frozenset[str]
    ideas: frozenset[str]


def summarize(
    documents: Sequence[Document], words: int = 80, already_told: Sequence[str] = ()
) -> list[Sentence]:
    languages = [language_of(document) for document in documents]
    reports = [list(_candidates(documents[n], n, languages[n])) for n in range(len(documents))]
    worth: Counter[str] = Counter()
    for index in set(first_versions(documents)):
        own = dict.fromkeys(_ideas(terms(bare_headline(documents[index]), languages[index])), TITLE)
        for candidate in reports[index]:
            for idea in candidate.ideas:
                own[idea] = own.get(idea, 0) + (1 + candidate.position) ** -DECAY
        worth.update({k: v**SAT for k, v in own.items()})
    worth = {k: v**CONSENSUS * (PAIRS if " " in k else 1) for k, v in worth.items()}
    pool = [c for report in reports for c in report if stands_alone(c.sentence.text, languages[c.sentence.article])]
    chosen = []
    told = set()
    while pool := [c for c in pool if c.length <= words and len(c.terms & told) <= REPEAT * len(c.terms)]:
        best = max(pool, key=lambda c: sum(worth.get(i, 0) for i in c.ideas - told) / c.length**LENGTH * (1 + c.position) ** -POSITION)
        chosen.append(best.sentence)
        told |= best.ideas
        words -= best.length
        pool.remove(best)
    if not chosen and documents and not already_told:
        index = most_central(documents)
        return [Sentence(bare_headline(documents[index]), index)]
    return chosen

TITLE=1.0
SAT=0.5

def _ideas(stems):
    return frozenset([*stems, *map(" ".join, pairwise(stems))])


def _candidates(document, index, language):
    for position, text in enumerate(prose(document.text, language)):
        stems = terms(text, language)
        yield Candidate(Sentence(text, index), position, length_in_words(text), frozenset(stems), _ideas(stems))
