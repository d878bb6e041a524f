"""Colour histograms into an SVM or kNN (Sable, "Robust Statistical Techniques", slides 76 to 80).

The slides name no kernel or distance. Histograms are compared here by the Hellinger distance, and the SVM's
Gaussian kernel is taken from a sample of the items, so that training time grows in step with their number.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from pipeline.categorize.classic.method import Labels, Table
from pipeline.categorize.classic.scorer import Scorer, Vectorize, Vectors
from pipeline.categorize.classic.voting import Neighbours, log_shares, nearest
from pipeline.categorize.records import Item
from pipeline.features.colours import histograms

KERNEL_ITEMS = 600


@dataclass(eq=False, repr=False)
class Color(Scorer):
    grid: Literal[1, 8] = 8  # regions along each side
    classifier: Literal["svm", "knn"] = "svm"
    neighbours: Neighbours = "auto"

    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        return lambda items: np.sqrt(histograms([item.image for item in items], self.grid)) / self.grid

    def _train(self, vectors: Vectors, labels: Labels) -> Any:
        if self.classifier == "knn":
            return nearest(self.neighbours, len(labels), "euclidean").fit(vectors, labels)
        kernel = Nystroem(gamma=1, n_components=min(KERNEL_ITEMS, len(labels)), random_state=0)
        return make_pipeline(kernel, LinearSVC(random_state=0)).fit(vectors, labels)

    def _score(self, classifier: Any, vectors: Vectors) -> Table:
        return (log_shares if self.classifier == "knn" else super()._score)(classifier, vectors)
