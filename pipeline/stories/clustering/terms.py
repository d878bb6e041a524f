"""Describes articles by their words: weighted terms, the names and figures among them, and their phrasing."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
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
SLOT_PRIOR = 3  # is added to the count of slots, since one or two can match by chance
MIN_CAPITALIZED = 0.75  # of a term's uses, for it to be a name


class Terms(NamedTuple):
    """Each matrix has a row for each article. The first four share their columns."""

    weights: csr_array  # TF-IDF, of unit length
    mentions: csr_array  # 1 for each term that the article has
    names: csr_array  # the weights of the names in the headline and lead, summing to 1
    facts: csr_array  # the same for names and figures together
    slots: csr_array  # the words around those names and figures
    fillers: csr_array  # each slot together with what fills it


def describe_terms(articles: Sequence[StoryArticle], languages: NDArray[np.str_]) -> Terms:
    converters = {language: cache(partial(_to_term, language=language)) for language in {*languages.tolist()}}
    counts, leads = [], []
    uses: Counter[tuple[str, str]] = Counter()
    for article, language in zip(articles, languages.tolist(), strict=True):
        headline, body = split_words(clean_headline(article)), split_words(article.text[:MAX_CHARACTERS])
        words, to_term = headline * HEADLINE_WEIGHT + body[:LEAD_WORDS] + body, converters[language]
        counts.append(Counter(filter(None, map(to_term, words))))
        leads.append([(word, to_term(word)) for word in headline + body[:LEAD_WORDS]])
        uses.update(leads[-1])
    columns: dict[str, int] = {}
    weights = _tfidf(to_matrix(counts, columns), languages)
    names = _find_names(uses)
    facts = names | {term for term in columns if term[0].isdigit()}

    def weigh(wanted: set[str]) -> csr_array:
        in_lead = to_matrix(({term: 1 for _, term in lead if term in wanted} for lead in leads), columns)
        return normalize_rows(weights * in_lead, 1)

    found = [_find_slots(lead, facts) for lead in leads]
    slots = to_matrix((dict.fromkeys(slots, (len(slots) + SLOT_PRIOR) ** -0.5) for slots in found), {})
    fillers = to_matrix(
        (
            {f"{slot} {fact}": (len(slots) + SLOT_PRIOR) ** -0.5 for slot, fact in slots.items()}
            for slots in found
        ),
        {},
    )
    return Terms(weights, weights.sign(), weigh(names), weigh(facts), slots, fillers)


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


def _find_slots(lead: Sequence[tuple[str, str]], facts: set[str]) -> dict[str, str]:
    """Maps the words on both sides of each name or figure, as in "in _ has", to that name or figure."""
    runs = [(is_fact, list(run)) for is_fact, run in groupby(lead, lambda pair: pair[1] in facts)]
    padded = [[("", "")], *(run for _, run in runs), [("", "")]]
    return {
        f"{before[-1][0]} _ {after[0][0]}".lower(): " ".join(term for _, term in run)
        for (is_fact, run), before, after in zip(runs, padded, padded[2:], strict=False)
        if is_fact
    }
