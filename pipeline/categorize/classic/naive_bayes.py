"""Multinomial Naive Bayes, the baseline that Sable's BINS sets out to improve."""

from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat
from sklearn.naive_bayes import MultinomialNB

from pipeline.categorize.classic.bag_of_words import BagOfWords
from pipeline.categorize.classic.method import Labels, Table
from pipeline.categorize.classic.scorer import Vectors


@dataclass(eq=False, repr=False)
class NaiveBayes(BagOfWords):
    smoothing: PositiveFloat = 0.5  # added to each word's count in each class

    def _train(self, vectors: Vectors, labels: Labels) -> MultinomialNB:
        return MultinomialNB(alpha=self.smoothing).fit(vectors, labels)

    def _score(self, classifier: MultinomialNB, vectors: Vectors) -> Table:
        return np.asarray(classifier.predict_joint_log_proba(vectors))

    def _weights(self) -> Table:
        return np.asarray(self.classifier_.feature_log_prob_)
