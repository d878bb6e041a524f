"""Helpers for the classifiers that give each class's share of a vote."""

from math import isqrt
from typing import Any, Literal

import numpy as np
from pydantic import PositiveInt
from sklearn.neighbors import KNeighborsClassifier

from pipeline.classify.classic.calibrated import Vectors
from pipeline.classify.protocols import Scores

Neighbours = PositiveInt | Literal["auto"]

VOTE_SMOOTHING = 0.02  # the share of a class that got no vote, which is unlikely but not impossible


def log_vote_shares(classifier: Any, vectors: Vectors) -> Scores:
    return np.asarray(np.log(classifier.predict_proba(vectors) + VOTE_SMOOTHING))


def make_knn(neighbours: Neighbours, sample_count: int, metric: str) -> KNeighborsClassifier:
    """Returns a kNN that votes by inverse distance. "auto" takes the square root of the sample count."""
    count = isqrt(sample_count) if neighbours == "auto" else min(neighbours, sample_count)
    return KNeighborsClassifier(count, weights=lambda distances: 1 / (distances + 1e-6), metric=metric)
