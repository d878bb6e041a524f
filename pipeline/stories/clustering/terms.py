"""Describes articles by their words: weighted terms, the names and figures among them, and their phrasing."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipeline.stories.headlines import clean_headline
from pipeline.stories.records import StoryArticle
from pipeline.text.spelling import spelling_key
from pipeline.text.tokens import extract_terms, split_words

MAX_CHARACTERS = 2000
LEAD_WORDS = 50
HEADLINE_WEIGHT = 3  # a word of the lead counts twice
IDF_PRIOR = 200  # is added to the article count, or in a small batch shared terms would seem common
MIN_CAPITALIZED = 0.75  # of a term's uses, for it to be a name


class Terms(NamedTuple):
    """Each matrix has a row for each article. The first four share their columns."""

    weights: csr_array  # TF-IDF, of unit length
    mentions: csr_array  # 1 for each term that the article has
    names: csr_array  # the weights of the names in the headline and lead, summing to 1
    facts: csr_array  # the same for names and figures together
    phrases: csr_array  # the word pairs of the headline and lead, names and figures masked; of unit length


def describe_terms(articles: Sequence[StoryArticle], languages: NDArray[np.str_]) -> Terms:
    to_term = cache(_to_term)
    counts, leads = [], []
    uses: Counter[tuple[str, str]] = Counter()
    for article, language in zip(articles, languages.tolist(), strict=True):
        headline, body = split_words(clean_headline(article)), split_words(article.text[:MAX_CHARACTERS])
        words = headline * HEADLINE_WEIGHT + body[:LEAD_WORDS] + body
        counts.append(Counter(filter(None, [to_term(word, language) for word in words])))
        leads.append([(word, to_term(word, language)) for word in headline + body[:LEAD_WORDS]])
        uses.update(leads[-1])
    columns: dict[str, int] = {}
    weights = _tfidf(to_matrix(counts, columns), languages)
    names = _find_names(uses)
    facts = names | {term for term in columns if term[0].isdigit()}

    def weigh(wanted: set[str]) -> csr_array:
        in_lead = to_matrix(({term: 1 for _, term in lead if term in wanted} for lead in leads), columns)
        return normalize_rows(weights * in_lead, 1)

    masked = (["" if term in facts else word.lower() for word, term in lead] for lead in leads)
    phrases = to_matrix(
        ({" ".join(pair): 1 for pair in pairwise(words) if any(pair)} for words in masked), {}
    )
    return Terms(weights, weights.sign(), weigh(names), weigh(facts), normalize_rows(phrases, 2))


def to_matrix(rows: Iterable[Mapping[str, float]], columns: dict[str, int]) -> csr_array:
    """Returns a sparse matrix. Keys that `columns` lacks are added to it."""
    indices: list[int] = []
    values: list[float] = []
    starts = [0]
    for row in rows:
        indices += [columns.setdefault(key, len(columns)) for key in row]
        values += row.values()
        starts.append(len(indices))
    parts = np.array(values, np.float32), np.array(indices, np.int32), np.array(starts, np.int32)
    return csr_array(parts, shape=(len(starts) - 1, len(columns))).sorted_indices()


def normalize_rows(matrix: csr_array, order: int) -> csr_array:
    norms = matrix.power(order).sum(axis=1) ** (1 / order)
    matrix.data /= np.repeat(norms, np.diff(matrix.indptr))
    return matrix


def _to_term(word: str, language: str) -> str:
    """Returns "" for a stop word."""
    return "".join(map(spelling_key, filter(None, extract_terms(word, language)[:1])))


def _tfidf(counts: csr_array, languages: NDArray[np.str_]) -> csr_array:
    # Rarity is judged within each language, or a rare language's commonest words would stand out.
    weights = counts.sqrt()
    for language in np.unique(languages):
        entries = np.repeat(languages == language, np.diff(weights.indptr))
        frequencies = np.bincount(weights.indices[entries])[weights.indices[entries]]
        weights.data[entries] *= np.log((np.sum(languages == language) + IDF_PRIOR) / frequencies)
    return normalize_rows(weights, 2)


def _find_names(uses: Counter[tuple[str, str]]) -> set[str]:
    """Returns the terms that are nearly always capitalized, which needs no model of the language."""
    balance: dict[str, float] = {}
    for (word, term), count in uses.items():
        balance[term] = balance.get(term, 0) + count * ((word != word.lower()) - MIN_CAPITALIZED)
    return {term for term, surplus in balance.items() if term and surplus >= 0}
