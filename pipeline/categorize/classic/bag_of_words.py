"""A method that adds up a weight for each word, and so can tell which words decided."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from pipeline.categorize.classic.method import Table
from pipeline.categorize.classic.scorer import Scorer, Vectorize
from pipeline.categorize.records import Item
from pipeline.features.ngrams import WordCounts
from pipeline.stories.words import ENGLISH, terms, words

WORDS_SHOWN = 3


class BagOfWords(Scorer):
    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        self.words_ = WordCounts()
        return self._word_vectorizer(self.words_, items)

    @abstractmethod
    def _weights(self) -> Table:
        """What each word adds to each class's score: (class, word)."""

    def explain(self, X: Sequence[Item]) -> list[tuple[str, ...]]:
        """The words, as each item spells them, that most favour its best class over the next."""
        evidence: list[tuple[str, ...]] = [()] * len(X)
        rows, scores = self._scores(X)
        weights, columns = self._weights() if len(rows) else np.empty(0), self.words_.columns
        for row, (best, second) in zip(rows, np.argsort(-scores, kind="stable")[:, :2], strict=True):
            spelt = {
                columns[stem]: word
                for word in dict.fromkeys(words(self.context.text(X[row])))
                for stem in terms(word, ENGLISH)
                if stem in columns
            }
            pull = {word: weights[best, n] - weights[second, n] for n, word in spelt.items()}
            strongest = sorted(pull, key=pull.__getitem__, reverse=True)[:WORDS_SHOWN]
            evidence[row] = tuple(word for word in strongest if pull[word] > 0)
        return evidence
