"""RGB-SIFT and VLAD into a linear SVM: the visual features of HaCohen-Kerner et al. (2015) on their own."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import PositiveFloat
from sklearn.svm import LinearSVC

from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibrated import CalibratedClassifier, Vectorize, Vectors
from pipeline.classify.records import Sample
from pipeline.features.vlad import SiftVlad


@dataclass(eq=False, repr=False)
class SiftVladClassifier(CalibratedClassifier):
    cost: PositiveFloat = 1.0

    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        vlad = SiftVlad().fit([sample.image for sample in samples])
        return lambda samples: vlad.transform([sample.image for sample in samples])

    def _train(self, vectors: Vectors, labels: Labels) -> LinearSVC:
        return LinearSVC(C=self.cost, random_state=0).fit(vectors, labels)
