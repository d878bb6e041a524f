"""The sentences that a summary can be made of, and what each would tell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt

from pipeline.stories.headlines import bare_headline
from pipeline.stories.records import Document
from pipeline.stories.sentences import prose
from pipeline.stories.standalone import names, stands_alone
from pipeline.stories.syndication import first_versions
from pipeline.stories.words import length_in_words, terms

CONSENSUS = 1.5  # what two reports say is worth more than twice what one does


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    article: int
    position: int  # among its article's sentences
    length: int
    terms: frozenset[str]
    ideas: frozenset[str]
    stands_alone: bool
    presumes: frozenset[str]  # the surnames that it uses bare, because its article gave them in full before


def ideas(stems: Sequence[str]) -> frozenset[str]:
    """Terms, and pairs of neighbouring terms."""
    return frozenset([*stems, *map(" ".join, pairwise(stems))])


def candidates(document: Document, article: int, language: str) -> Iterator[Candidate]:
    introduced: set[str] = set()
    for position, text in enumerate(prose(document.text, language)):
        stems = terms(text, language)
        bare, in_full = names(text)
        yield Candidate(
            text,
            article,
            position,
            length=length_in_words(text),
            terms=frozenset(stems),
            ideas=ideas(stems),
            stands_alone=stands_alone(text, language),
            presumes=frozenset(terms(" ".join(bare & introduced), language)),
        )
        introduced |= in_full


def worth_of_ideas(
    documents: Sequence[Document], reports: dict[int, list[Candidate]], language: str
) -> dict[str, float]:
    """An idea is worth the more, the more reports have it and the earlier they do. Copies share one vote."""
    versions = first_versions(documents)
    votes: Counter[str] = Counter()
    for article in {versions[article]: article for article in reports}.values():
        stress = dict.fromkeys(ideas(terms(bare_headline(documents[article]), language)), 1.0)
        for candidate in reports[article]:
            weight = 1 / sqrt(1 + candidate.position)
            for idea in candidate.ideas:
                stress[idea] = stress.get(idea, 0) + weight
        votes.update({idea: sqrt(amount) for idea, amount in stress.items()})
    return {idea: count**CONSENSUS for idea, count in votes.items()}
