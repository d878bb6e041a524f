"""Represents texts as counts of their words, or of their commonest phrases."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Self

from scipy.sparse import csr_array, safely_cast_index_arrays
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer

from pipeline.text.tokens import ENGLISH, extract_terms

MAX_NGRAMS_BY_LENGTH = {1: 500, 2: 100, 3: 20, 4: 4}


@lru_cache(maxsize=20_000)  # cross-validation sees each text many times
def stems(text: str) -> tuple[str, ...]:
    return tuple(extract_terms(text, ENGLISH))


def _ngrams(text: str, length: int) -> Iterator[str]:
    return map(" ".join, zip(*(stems(text)[start:] for start in range(length)), strict=False))


class WordCounts:
    """Counts stems, with a column for each. Stop words are left out."""

    def fit(self, texts: Sequence[str]) -> Self:
        self._columns = DictVectorizer().fit([dict.fromkeys(self._vocabulary(texts), 1)])
        return self

    def transform(self, texts: Sequence[str]) -> csr_array:
        counts = csr_array(self._columns.transform(Counter(self._terms(text)) for text in texts))
        counts.indices, counts.indptr = safely_cast_index_arrays(counts)  # trees and SVMs take only 32 bits
        return counts

    @property
    def columns(self) -> dict[str, int]:
        return self._columns.vocabulary_  # type: ignore[no-any-return]

    def _vocabulary(self, texts: Sequence[str]) -> Iterable[str]:
        return (term for text in texts for term in self._terms(text))

    def _terms(self, text: str) -> Iterable[str]:
        return stems(text)


class CommonNgrams(WordCounts):
    """Counts the 624 commonest 1- to 4-grams, once stop words are removed (HaCohen-Kerner et al. 2015)."""

    def _vocabulary(self, texts: Sequence[str]) -> Iterable[str]:
        for length, limit in MAX_NGRAMS_BY_LENGTH.items():
            counts = Counter(ngram for text in texts for ngram in _ngrams(text, length))
            yield from (ngram for ngram, _ in counts.most_common(limit))

    def _terms(self, text: str) -> Iterable[str]:
        return (ngram for length in MAX_NGRAMS_BY_LENGTH for ngram in _ngrams(text, length))


class Tfidf(TfidfTransformer):  # type: ignore[misc]
    """Sublinear TF-IDF that ignores the columns of words it was not fitted on.

    A held-out text then gets the same vector as a new text would, whose unknown words have no columns.
    """

    def __init__(self) -> None:
        super().__init__(sublinear_tf=True)

    def fit(self, X: csr_array, y: object = None) -> Self:
        super().fit(X).idf_ *= X.sum(axis=0) > 0
        return self
