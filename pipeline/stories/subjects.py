"""Measures how far stories share a subject, by the words with which their articles open."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from pipeline.text.languages import detect_language
from pipeline.text.tokens import extract_terms

Opening = tuple[str, str]  # its text, and the language that its publisher declares

MIN_SIMILARITY = 0.15  # below it, stories share a word by chance
BLOCK_ROWS = 1000


def compare_subjects(stories: Sequence[Sequence[Opening]]) -> csr_array:
    """Returns the TF-IDF cosine of each pair of stories, or 0 where it is low. A story is like itself."""
    terms = to_shares([_count_terms(openings) for openings in stories])
    terms = terms @ diags_array(np.log((len(stories) + 1) / terms.sign().sum(axis=0)))
    terms = csr_array(diags_array(1 / np.sqrt(terms.power(2).sum(axis=1) + 1e-12)) @ terms)
    blocks = (terms[start : start + BLOCK_ROWS] @ terms.T for start in range(0, len(stories), BLOCK_ROWS))
    return csr_array(vstack([block.multiply(block >= MIN_SIMILARITY) for block in blocks]))


def to_shares(rows: Sequence[Mapping[str, float]]) -> csr_array:
    """Returns a matrix with a column for each key, whose rows sum to 1 unless they are empty."""
    columns: dict[str, int] = {}
    indexes = [columns.setdefault(key, len(columns)) for row in rows for key in row]
    totals = [sum(row.values()) for row in rows]
    shares = [value / total for row, total in zip(rows, totals, strict=True) for value in row.values()]
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((shares, indexes, starts), shape=(len(rows), len(columns)), dtype=float)


def _count_terms(openings: Sequence[Opening]) -> Counter[str]:
    return Counter(
        term
        for text, declared in openings
        for term in dict.fromkeys(extract_terms(text, detect_language(text, "", declared)))
    )
