"""Finds the sentences that report what has happened since the last edition.

New words are not enough, because background that earlier summaries left out has them too.
"""

from collections.abc import Sequence

from pipeline.stories.headlines import clean_headline
from pipeline.stories.records import StoryArticle
from pipeline.stories.summarization.candidates import CandidateSentence
from pipeline.text.tokens import extract_terms

OPENING_SENTENCES = 3  # background follows them
MIN_NOVELTY = 1 / 3  # the share of a sentence's terms that must be new


def find_developments(
    pool: Sequence[CandidateSentence],
    articles: Sequence[StoryArticle],
    previous_ngrams: frozenset[str],
    language: str,
) -> set[CandidateSentence]:
    """Returns opening sentences that share new words with their headline, and leads with a new figure."""

    def is_development(candidate: CandidateSentence) -> bool:
        new_terms = candidate.terms - previous_ngrams
        if candidate.position == 0 and any(map(str.isdigit, new_terms)):  # such as a toll that has risen
            return True
        headline = extract_terms(clean_headline(articles[candidate.article]), language)
        is_in_headline = not headline or not new_terms.isdisjoint(headline)
        return is_in_headline and len(new_terms) > MIN_NOVELTY * len(candidate.terms)

    return {c for c in pool if c.position < OPENING_SENTENCES and is_development(c)}


def expand_to_openings(
    developments: set[CandidateSentence], pool: Sequence[CandidateSentence]
) -> list[CandidateSentence]:
    """Returns all the opening sentences of the articles that report a development."""
    articles = {candidate.article for candidate in developments}
    return [c for c in pool if c.article in articles and c.position < OPENING_SENTENCES]
