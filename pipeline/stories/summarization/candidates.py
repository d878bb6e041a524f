"""Finds the sentences that a summary can use, and weighs the n-grams that they cover."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt

from pipeline.stories.headlines import clean_headline
from pipeline.stories.records import StoryArticle
from pipeline.stories.reports import Reports
from pipeline.stories.summarization.standalone import find_names, find_presupposed, stands_alone
from pipeline.text.sentences import extract_sentences
from pipeline.text.tokens import count_words, extract_terms

CONSENSUS_EXPONENT = 1.5  # what two articles say weighs more than twice what one says


@dataclass(frozen=True, eq=False)
class CandidateSentence:
    text: str
    article: int
    position: int  # among its article's sentences
    word_count: int
    terms: frozenset[str]
    ngrams: frozenset[str]
    stands_alone: bool
    bare_surnames: frozenset[str]  # the names that it shortens, because its article gave them in full earlier
    presupposed: frozenset[str]  # the terms of a subject such as "the plan", which the reader must have met


def unigrams_and_bigrams(terms: Sequence[str]) -> frozenset[str]:
    return frozenset([*terms, *map(" ".join, pairwise(terms))])


def extract_candidates(article: StoryArticle, index: int, language: str) -> Iterator[CandidateSentence]:
    introduced: set[str] = set()
    for position, text in enumerate(extract_sentences(article.text, language)):
        terms = extract_terms(text, language)
        single_names, surnames = find_names(text)
        yield CandidateSentence(
            text,
            index,
            position,
            word_count=count_words(text),
            terms=frozenset(terms),
            ngrams=unigrams_and_bigrams(terms),
            stands_alone=stands_alone(text, language),
            bare_surnames=frozenset(extract_terms(" ".join(single_names & introduced), language)),
            presupposed=find_presupposed(text, language),
        )
        introduced |= surnames


def weigh_ngrams(reports: Reports, candidates: dict[int, list[CandidateSentence]]) -> dict[str, float]:
    # An n-gram weighs more, the more recent articles use it and the earlier they do. Copies share one vote.
    votes: defaultdict[str, float] = defaultdict(float)
    for index in {reports.originals[index]: index for index in candidates}.values():
        headline_terms = extract_terms(clean_headline(reports.articles[index]), reports.language)
        prominence = dict.fromkeys(unigrams_and_bigrams(headline_terms), 1.0)
        for candidate in candidates[index]:
            weight = 1 / sqrt(1 + candidate.position)
            for ngram in candidate.ngrams:
                prominence[ngram] = prominence.get(ngram, 0) + weight
        for ngram, amount in prominence.items():
            votes[ngram] += sqrt(amount) * reports.freshness[index]
    return {ngram: count**CONSENSUS_EXPONENT for ngram, count in votes.items()}
