"""Scorers whose classifier gives each class's share of a vote."""

from math import isqrt
from typing import Any, Literal

import numpy as np
from pydantic import PositiveInt
from sklearn.neighbors import KNeighborsClassifier

from pipeline.categorize.classic.method import Table
from pipeline.categorize.classic.scorer import Vectors

Neighbours = PositiveInt | Literal["auto"]

UNHEARD = 0.02  # the share of a class that got no vote, which is unlikely but not impossible


def log_shares(classifier: Any, vectors: Vectors) -> Table:
    return np.asarray(np.log(classifier.predict_proba(vectors) + UNHEARD))


def nearest(neighbours: Neighbours, known: int, metric: str) -> KNeighborsClassifier:
    """Votes by inverse distance. Left to itself, it asks the square root of the number of items."""
    count = isqrt(known) if neighbours == "auto" else min(neighbours, known)
    return KNeighborsClassifier(count, weights=lambda distances: 1 / (distances + 1e-6), metric=metric)
