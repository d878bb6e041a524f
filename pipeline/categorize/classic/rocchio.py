"""Rocchio's classifier, a baseline in Sable's "Robust Statistical Techniques".

An item's score is the cosine of its TF-IDF vector with the sum of a class's. scikit-learn's NearestCentroid
measures only Euclidean and Manhattan distance, which favour the vaguest class.
"""

import numpy as np
from sklearn.preprocessing import normalize

from pipeline.categorize.classic.bag_of_words import BagOfWords
from pipeline.categorize.classic.method import Labels, Table
from pipeline.categorize.classic.scorer import Vectors
from pipeline.features.ngrams import Tfidf


class Centroids:
    def __init__(self, counts: Vectors, labels: Labels) -> None:
        self.tfidf = Tfidf().fit(counts)
        self.directions = normalize((np.unique(labels)[:, None] == labels) @ self.tfidf.transform(counts))

    def decision_function(self, counts: Vectors) -> Table:
        return np.asarray(self.tfidf.transform(counts) @ self.directions.T)


class Rocchio(BagOfWords):
    def _train(self, vectors: Vectors, labels: Labels) -> Centroids:
        return Centroids(vectors, labels)

    def _weights(self) -> Table:
        return np.asarray(self.classifier_.directions * self.classifier_.tfidf.idf_)
