"""Finds the sentences that can stand first, directly under the story's headline."""

import re
from collections.abc import Sequence

from pipeline.stories.headlines import LEAD_CHARACTERS, clean_headline, names_outlet
from pipeline.stories.records import StoryArticle
from pipeline.stories.reports import Reports
from pipeline.stories.summarization.candidates import CandidateSentence
from pipeline.text.tokens import extract_terms

MIN_ADDED_TERMS = 2  # a sentence with fewer only repeats the headline
MIN_HEADLINE_SHARE = 0.2  # of the headline's terms, in an opening from another article


def adds_to_headline(candidate: CandidateSentence, headline_terms: frozenset[str]) -> bool:
    return len(candidate.terms - headline_terms) >= MIN_ADDED_TERMS


def is_slogan(candidate: CandidateSentence, article: StoryArticle, headline_terms: frozenset[str]) -> bool:
    """Detects the description of itself that an outlet's feed gives in place of the article's."""
    return candidate.terms.isdisjoint(headline_terms) and names_outlet(candidate.text, article.outlet)


def find_openings(
    pool: Sequence[CandidateSentence], reports: Reports, headline_article: int
) -> list[CandidateSentence]:
    """Returns the sentences that report the headline's event, and not a similar one elsewhere."""
    article, language = reports.articles[headline_article], reports.language
    terms = frozenset(extract_terms(clean_headline(article), language))
    names = terms & _find_name_terms(article.text, language)
    agreeing = {
        index
        for index, other in reports.articles.items()
        if names.issubset(extract_terms(f"{other.title} {other.text[:LEAD_CHARACTERS]}", language))
    }

    def can_open(candidate: CandidateSentence) -> bool:
        if candidate.presupposed and candidate.presupposed.isdisjoint(terms):
            return False
        shared = len(candidate.terms & terms)
        if candidate.article == headline_article and candidate.position == 0:
            return shared > 0
        is_same_event = candidate.article == headline_article or candidate.article in agreeing
        return is_same_event and shared >= MIN_HEADLINE_SHARE * len(terms)

    return list(filter(can_open, pool))


def _find_name_terms(text: str, language: str) -> set[str]:
    # Headlines may capitalize every word, so the text shows which of them are names.
    words = re.findall(r"(?<=\w )\w+", text[:LEAD_CHARACTERS])
    return set(extract_terms(" ".join(word for word in words if word[0].isupper()), language))
