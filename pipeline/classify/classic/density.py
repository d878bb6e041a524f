"""Density estimation over another method's scores (Sable, "Robust Statistical Techniques", slides 18 to 23).

The training samples whose score vectors lie nearest vote by inverse distance. Three choices go beyond the
slides. The scores are the scorer's probabilities, so that any method will do. A training sample is scored by
a model that has not seen it, as a new sample is. And the scorer keeps a few votes of its own, which decide
while there is only a handful of labels.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.classify.classic.base import ClassicClassifier, Labels, MethodName, expand_columns
from pipeline.classify.classic.calibration import Rows, score_held_out
from pipeline.classify.classic.voting import Neighbours, make_knn
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample

SCORER_VOTES = 5


@dataclass(eq=False, repr=False)
class DensityClassifier(ClassicClassifier):
    scorer: MethodName = "rocchio"
    neighbours: Neighbours = "auto"

    def _fit(self, samples: list[Sample], labels: Labels) -> None:
        def score(train: Rows, test: Rows) -> Scores:
            scorer = self._fit_wrapped(self.scorer, [samples[n] for n in train], labels[train])
            return scorer.predict_proba([samples[n] for n in test])

        self.scorer_ = self._fit_wrapped(self.scorer, samples, labels)
        self.classes_ = self.scorer_.classes_
        tested, scores = score_held_out(labels, score)
        self.knn_ = None
        if len(tested):
            self.knn_ = make_knn(self.neighbours, len(tested), "euclidean").fit(scores, labels[tested])

    def _predict_proba(self, samples: list[Sample]) -> Scores:
        scores = self.scorer_.predict_proba(samples)
        if self.knn_ is None:
            return scores
        votes = expand_columns(self.knn_.predict_proba(scores), self.knn_.classes_, self.classes_)
        return np.asarray(np.average([votes, scores], axis=0, weights=[self.knn_.n_neighbors, SCORER_VOTES]))
