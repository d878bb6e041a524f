"""The interfaces that the classification methods implement."""

from collections.abc import Sequence
from typing import Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from pipeline.classify.records import Sample

Scores = NDArray[np.float64]  # unless stated otherwise, a row for each sample and a column for each class


class Classifier(Protocol):
    """A scikit-learn classifier whose inputs are `Sample` records."""

    classes_: NDArray[np.str_]

    def fit(self, X: Sequence[Sample], y: Sequence[str]) -> Self: ...

    def predict_proba(self, X: Sequence[Sample]) -> Scores: ...


@runtime_checkable
class SupportsExplain(Protocol):
    def explain(self, X: Sequence[Sample]) -> list[tuple[str, ...]]: ...


def explain_predictions(classifier: Classifier, samples: Sequence[Sample]) -> list[tuple[str, ...]]:
    """Returns the words that decided each sample's class, or no words if the classifier cannot tell."""
    if samples and isinstance(classifier, SupportsExplain):
        return classifier.explain(samples)
    return [()] * len(samples)
