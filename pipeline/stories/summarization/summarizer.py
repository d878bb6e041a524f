"""Builds an extractive summary that goes with the story's headline."""

from collections.abc import Sequence

from pipeline.stories.headlines import clean_headline, find_best_headline
from pipeline.stories.records import StoryArticle, SummarySentence
from pipeline.stories.reports import Reports, select_reports
from pipeline.stories.summarization.candidates import (
    extract_candidates,
    unigrams_and_bigrams,
    weigh_ngrams,
)
from pipeline.stories.summarization.cohesion import Cohesion
from pipeline.stories.summarization.developments import expand_to_openings, find_developments
from pipeline.stories.summarization.openings import adds_to_headline, find_openings, is_slogan
from pipeline.stories.summarization.selection import SummaryBuilder
from pipeline.stories.summarization.standalone import stands_alone
from pipeline.text.sentences import extract_excerpt
from pipeline.text.tokens import count_words, extract_terms


def summarize(
    articles: Sequence[StoryArticle],
    max_words: int = 80,
    previous_sentences: Sequence[str] = (),
    language: str = "",
) -> list[SummarySentence]:
    """Returns a summary in `language` if a report has it, or else in the language of most reports.

    If no sentence is usable, it returns a feed's excerpt or the headline. Given `previous_sentences`, it
    returns only what they did not say, which may be nothing.
    """
    if not articles:
        return []
    reports = select_reports(articles, language)
    language = reports.language
    candidates = {
        n: list(extract_candidates(article, n, language)) for n, article in reports.articles.items()
    }
    weights = weigh_ngrams(reports, candidates)
    pool = [
        c
        for found in candidates.values()
        for c in found
        if c.stands_alone and not reports.is_outdated(c.text)
    ]

    if previous_sentences:
        previous_ngrams = frozenset(
            ngram
            for text in previous_sentences
            for ngram in unigrams_and_bigrams(extract_terms(text, language))
        )
        developments = find_developments(pool, articles, previous_ngrams, language)
        builder = SummaryBuilder(reports, weights, max_words, previous_ngrams, developments)
        builder.select_from(expand_to_openings(developments, pool))
        return builder.in_reading_order()

    headline_article = find_best_headline(reports)
    headline_terms = frozenset(extract_terms(clean_headline(articles[headline_article]), language))
    pool = [
        c
        for c in pool
        if adds_to_headline(c, headline_terms) and not is_slogan(c, articles[c.article], headline_terms)
    ]
    builder = SummaryBuilder(reports, weights, max_words)
    builder.select_opening(find_openings(pool, reports, headline_article))
    if not builder.selected:
        builder.select_opening([c for c in pool if c.article == headline_article or c.terms & headline_terms])
    if not builder.selected:
        return _quote_excerpt_or_headline(reports, headline_article, max_words)
    builder.select_from(pool, Cohesion(reports, candidates, headline_terms).can_follow)
    return builder.in_reading_order()


def _quote_excerpt_or_headline(reports: Reports, index: int, max_words: int) -> list[SummarySentence]:
    article = reports.articles[index]
    excerpt = extract_excerpt(article.text, reports.language)
    is_allowed = article.max_snippet is None or len(excerpt) <= article.max_snippet
    is_usable = stands_alone(excerpt, reports.language) and not reports.is_outdated(excerpt)
    text = (
        excerpt if is_allowed and is_usable and count_words(excerpt) <= max_words else clean_headline(article)
    )
    return [SummarySentence(text, index)] if text else []
