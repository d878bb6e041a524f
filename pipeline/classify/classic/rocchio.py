"""Rocchio's classifier, a baseline in Sable's "Robust Statistical Techniques".

A sample's score is the cosine of its TF-IDF vector with the sum of a class's. scikit-learn's NearestCentroid
measures only Euclidean and Manhattan distance, which favour the vaguest class.
"""

import numpy as np
from sklearn.preprocessing import normalize

from pipeline.classify.classic.bag_of_words import BagOfWordsClassifier
from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibrated import Vectors
from pipeline.classify.protocols import Scores
from pipeline.features.ngrams import Tfidf


class TfidfCentroids:
    def __init__(self, counts: Vectors, labels: Labels) -> None:
        self.tfidf = Tfidf().fit(counts)
        self.directions = normalize((np.unique(labels)[:, None] == labels) @ self.tfidf.transform(counts))

    def decision_function(self, counts: Vectors) -> Scores:
        return np.asarray(self.tfidf.transform(counts) @ self.directions.T)


class RocchioClassifier(BagOfWordsClassifier):
    def _train(self, vectors: Vectors, labels: Labels) -> TfidfCentroids:
        return TfidfCentroids(vectors, labels)

    def _word_weights(self) -> Scores:
        return np.asarray(self.classifier_.directions * self.classifier_.tfidf.idf_)
