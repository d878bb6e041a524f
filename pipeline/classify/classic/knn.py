"""Nearest neighbours by the cosine of TF-IDF vectors, one of Sable's baselines."""

from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.pipeline import Pipeline, make_pipeline

from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibrated import CalibratedClassifier, Vectorize, Vectors
from pipeline.classify.classic.voting import Neighbours, log_vote_shares, make_knn
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample
from pipeline.features.ngrams import Tfidf, WordCounts


@dataclass(eq=False, repr=False)
class KnnClassifier(CalibratedClassifier):
    neighbours: Neighbours = "auto"

    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        return self._fit_word_vectorizer(WordCounts(), samples)

    def _train(self, vectors: Vectors, labels: Labels) -> Pipeline:
        knn = make_knn(self.neighbours, len(labels), "cosine")
        return make_pipeline(Tfidf(), knn).fit(vectors, labels)

    def _score(self, classifier: Pipeline, vectors: Vectors) -> Scores:
        return log_vote_shares(classifier, vectors)
