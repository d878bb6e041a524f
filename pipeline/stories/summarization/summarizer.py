"""Builds an extractive summary greedily: each step takes the sentence that adds most for its length."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import fsum
from statistics import mode

from pipeline.stories.headlines import clean_headline, find_most_central
from pipeline.stories.records import StoryArticle, SummarySentence
from pipeline.stories.summarization.candidates import (
    CandidateSentence,
    extract_candidates,
    unigrams_and_bigrams,
    weigh_ngrams,
)
from pipeline.stories.summarization.developments import expand_to_openings, find_developments
from pipeline.text.languages import detect_language
from pipeline.text.tokens import extract_terms

# A sentence's score is the weight of its new n-grams, divided by these powers of its length and position.
LENGTH_EXPONENT = 0.8
POSITION_EXPONENT = 0.4
MIN_SCORED_WORDS = 12  # a shorter sentence gets no advantage, since it seldom says enough
UNKNOWN_NAME_FACTOR = 0.4  # scales the score of a sentence with a surname that the reader has not met
MAX_OVERLAP = 0.5  # a sentence is redundant once this share of its terms' weight is covered
MAX_LEAD_OVERLAP = 0.4  # lower for a lead, since every lead reports the same event in other words
MIN_RELATIVE_SCORE = 0.08  # of the best sentence's score; a summary stops short rather than go below it


def summarize(
    articles: Sequence[StoryArticle], max_words: int = 80, previous_sentences: Sequence[str] = ()
) -> list[SummarySentence]:
    """Returns a summary in the language of most articles, or a headline if no sentence is usable.

    Given `previous_sentences`, it returns only what they did not say, which may be nothing.
    """
    if not articles:
        return []
    languages = [detect_language(article.title, article.text, article.language) for article in articles]
    text_languages = [languages[index] for index, article in enumerate(articles) if article.text.strip()]
    language = mode(text_languages or languages)
    candidates = {
        index: list(extract_candidates(article, index, language))
        for index, article in enumerate(articles)
        if languages[index] == language
    }
    previous_ngrams = frozenset(
        ngram for text in previous_sentences for ngram in unigrams_and_bigrams(extract_terms(text, language))
    )
    pool = [c for sentences in candidates.values() for c in sentences if c.stands_alone]
    developments: set[CandidateSentence] = set()
    if previous_sentences:
        developments = find_developments(pool, articles, previous_ngrams, language)
        pool = expand_to_openings(developments, pool)
    weights = weigh_ngrams(articles, candidates, language)
    builder = _SummaryBuilder(articles, weights, max_words, previous_ngrams, developments)
    builder.select_from(pool)
    if builder.selected or previous_sentences:
        return builder.in_reading_order()
    index = find_most_central(articles)
    title = clean_headline(articles[index])
    return [SummarySentence(title, index)] if title else []


@dataclass
class _SummaryBuilder:
    articles: Sequence[StoryArticle]
    ngram_weights: dict[str, float]
    words_left: int
    previous_ngrams: frozenset[str]  # covered by earlier editions
    developments: set[CandidateSentence]  # may repeat those n-grams, since they must name what they are about
    covered: set[str] = field(default_factory=set)  # the n-grams of the sentences selected so far
    quoted_characters: Counter[int] = field(default_factory=Counter)  # by article
    selected: list[CandidateSentence] = field(default_factory=list)

    def select_from(self, pool: list[CandidateSentence]) -> None:
        min_score = MIN_RELATIVE_SCORE * max(map(self._score, filter(self._fits, pool)), default=0)
        while pool := [c for c in pool if self._fits(c) and not self._is_redundant(c)]:
            best = max(pool, key=self._score)
            if self._score(best) <= min_score:
                return
            self.selected.append(best)
            self.covered |= best.ngrams
            self.words_left -= best.word_count
            self.quoted_characters[best.article] += len(best.text)

    def in_reading_order(self) -> list[SummarySentence]:
        # The first sentence selected comes first, after any that precede it in its own article.
        def sort_key(candidate: CandidateSentence) -> tuple[bool, int]:
            first = self.selected[0]
            opens = candidate.article == first.article and candidate.position <= first.position
            return not opens, candidate.position

        return [SummarySentence(c.text, c.article) for c in sorted(self.selected, key=sort_key)]

    def _fits(self, candidate: CandidateSentence) -> bool:
        limit = self.articles[candidate.article].max_snippet
        allowed = limit is None or self.quoted_characters[candidate.article] + len(candidate.text) <= limit
        return allowed and candidate.word_count <= self.words_left

    def _is_redundant(self, candidate: CandidateSentence) -> bool:
        max_overlap = MAX_LEAD_OVERLAP if candidate.position == 0 else MAX_OVERLAP
        new_weight = self._new_weight(candidate, candidate.terms)
        return new_weight <= (1 - max_overlap) * self._total_weight(candidate.terms)

    def _score(self, candidate: CandidateSentence) -> float:
        clarity = UNKNOWN_NAME_FACTOR if candidate.bare_surnames - self.covered - self.previous_ngrams else 1
        length = max(candidate.word_count, MIN_SCORED_WORDS)
        cost: float = length**LENGTH_EXPONENT * (1 + candidate.position) ** POSITION_EXPONENT
        return self._new_weight(candidate, candidate.ngrams) * clarity / cost

    def _new_weight(self, candidate: CandidateSentence, ngrams: frozenset[str]) -> float:
        new = ngrams - self.covered
        return self._total_weight(new if candidate in self.developments else new - self.previous_ngrams)

    def _total_weight(self, ngrams: Iterable[str]) -> float:
        return fsum(self.ngram_weights.get(ngram, 0) for ngram in ngrams)
