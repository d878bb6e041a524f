"""The base class of the methods that add up a weight for each word, and so can tell which words decided."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from pipeline.classify.classic.calibrated import CalibratedClassifier, Vectorize
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample
from pipeline.features.ngrams import WordCounts
from pipeline.text.tokens import ENGLISH, extract_terms, tokenize

MAX_EVIDENCE_WORDS = 3


class BagOfWordsClassifier(CalibratedClassifier):
    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        self.words_ = WordCounts()
        return self._fit_word_vectorizer(self.words_, samples)

    @abstractmethod
    def _word_weights(self) -> Scores:
        """Returns what each word adds to each class's score, with shape (classes, words)."""

    def explain(self, X: Sequence[Sample]) -> list[tuple[str, ...]]:
        """Returns the words, as each sample spells them, that most favour its best class over the next."""
        evidence: list[tuple[str, ...]] = [()] * len(X)
        rows, scores = self._score_samples(X)
        weights, columns = self._word_weights() if len(rows) else np.empty(0), self.words_.columns
        for row, (best, second) in zip(rows, np.argsort(-scores, kind="stable")[:, :2], strict=True):
            spellings = {
                columns[stem]: word
                for word in dict.fromkeys(tokenize(self.context.text(X[row])))
                for stem in extract_terms(word, ENGLISH)
                if stem in columns
            }
            contributions = {word: weights[best, n] - weights[second, n] for n, word in spellings.items()}
            ranked = sorted(contributions, key=contributions.__getitem__, reverse=True)
            evidence[row] = tuple(word for word in ranked[:MAX_EVIDENCE_WORDS] if contributions[word] > 0)
        return evidence
