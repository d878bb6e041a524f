"""Nearest neighbours by the cosine of TF-IDF vectors, one of Sable's baselines."""

from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.pipeline import Pipeline, make_pipeline

from pipeline.categorize.classic.method import Labels, Table
from pipeline.categorize.classic.scorer import Scorer, Vectorize, Vectors
from pipeline.categorize.classic.voting import Neighbours, log_shares, nearest
from pipeline.categorize.records import Item
from pipeline.features.ngrams import Tfidf, WordCounts


@dataclass(eq=False, repr=False)
class Knn(Scorer):
    neighbours: Neighbours = "auto"

    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        return self._word_vectorizer(WordCounts(), items)

    def _train(self, vectors: Vectors, labels: Labels) -> Pipeline:
        voters = nearest(self.neighbours, len(labels), "cosine")
        return make_pipeline(Tfidf(), voters).fit(vectors, labels)

    def _score(self, classifier: Pipeline, vectors: Vectors) -> Table:
        return log_shares(classifier, vectors)
