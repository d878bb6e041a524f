"""Which sentences tell what has happened since the last edition. Untold is not enough: so is background."""

from collections.abc import Sequence

from pipeline.stories.candidates import Candidate
from pipeline.stories.headlines import bare_headline
from pipeline.stories.records import Document
from pipeline.stories.words import terms

TOP = 3  # sentences; background follows them
NOVELTY = 1 / 3  # the share of its terms that must be untold


def developments(
    pool: Sequence[Candidate], documents: Sequence[Document], known: frozenset[str], language: str
) -> set[Candidate]:
    """The opening sentences that share untold words with their headline, and leads with a new figure."""

    def is_news(candidate: Candidate) -> bool:
        untold = candidate.terms - known
        if candidate.position == 0 and any(map(str.isdigit, untold)):  # such as a toll that has risen
            return True
        headline = terms(bare_headline(documents[candidate.article]), language)
        is_announced = not headline or not untold.isdisjoint(headline)
        return is_announced and len(untold) > NOVELTY * len(candidate.terms)

    return {candidate for candidate in pool if candidate.position < TOP and is_news(candidate)}


def with_details(news: set[Candidate], pool: Sequence[Candidate]) -> list[Candidate]:
    """The opening sentences of the articles that have news."""
    articles = {candidate.article for candidate in news}
    return [candidate for candidate in pool if candidate.article in articles and candidate.position < TOP]
