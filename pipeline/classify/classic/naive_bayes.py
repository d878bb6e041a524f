"""Multinomial Naive Bayes, the baseline that Sable's BINS sets out to improve."""

from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat
from sklearn.naive_bayes import MultinomialNB

from pipeline.classify.classic.bag_of_words import BagOfWordsClassifier
from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibrated import Vectors
from pipeline.classify.protocols import Scores


@dataclass(eq=False, repr=False)
class NaiveBayesClassifier(BagOfWordsClassifier):
    smoothing: PositiveFloat = 0.5  # added to each word's count in each class

    def _train(self, vectors: Vectors, labels: Labels) -> MultinomialNB:
        return MultinomialNB(alpha=self.smoothing).fit(vectors, labels)

    def _score(self, classifier: MultinomialNB, vectors: Vectors) -> Scores:
        return np.asarray(classifier.predict_joint_log_proba(vectors))

    def _word_weights(self) -> Scores:
        return np.asarray(self.classifier_.feature_log_prob_)
