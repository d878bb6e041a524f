"""RGB-SIFT and VLAD into a linear SVM: the visual features of HaCohen-Kerner et al. (2015) on their own."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import PositiveFloat
from sklearn.svm import LinearSVC

from pipeline.categorize.classic.method import Labels
from pipeline.categorize.classic.scorer import Scorer, Vectorize, Vectors
from pipeline.categorize.records import Item
from pipeline.features.vlad import SiftVlad


@dataclass(eq=False, repr=False)
class SiftVladSvm(Scorer):
    cost: PositiveFloat = 1.0

    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        vlad = SiftVlad().fit([item.image for item in items])
        return lambda items: vlad.transform([item.image for item in items])

    def _train(self, vectors: Vectors, labels: Labels) -> LinearSVC:
        return LinearSVC(C=self.cost, random_state=0).fit(vectors, labels)
