"""Colour histograms into an SVM or kNN (Sable, "Robust Statistical Techniques", slides 76 to 80).

The slides name no kernel or distance. Histograms are compared here by the Hellinger distance, and the SVM's
Gaussian kernel is approximated from a subset of the samples, so that training time is linear in their number.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibrated import CalibratedClassifier, Vectorize, Vectors
from pipeline.classify.classic.voting import Neighbours, log_vote_shares, make_knn
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample
from pipeline.features.colours import colour_histograms

MAX_KERNEL_COMPONENTS = 600


@dataclass(eq=False, repr=False)
class ColorClassifier(CalibratedClassifier):
    grid: Literal[1, 8] = 8  # regions along each side
    classifier: Literal["svm", "knn"] = "svm"
    neighbours: Neighbours = "auto"

    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        return lambda samples: (
            np.sqrt(colour_histograms([sample.image for sample in samples], self.grid)) / self.grid
        )

    def _train(self, vectors: Vectors, labels: Labels) -> Any:
        if self.classifier == "knn":
            return make_knn(self.neighbours, len(labels), "euclidean").fit(vectors, labels)
        kernel = Nystroem(gamma=1, n_components=min(MAX_KERNEL_COMPONENTS, len(labels)), random_state=0)
        return make_pipeline(kernel, LinearSVC(random_state=0)).fit(vectors, labels)

    def _score(self, classifier: Any, vectors: Vectors) -> Scores:
        return (log_vote_shares if self.classifier == "knn" else super()._score)(classifier, vectors)
