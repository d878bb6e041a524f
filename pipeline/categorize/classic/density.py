"""Density estimation over another method's scores (Sable, "Robust Statistical Techniques", slides 18 to 23).

The training items whose score vectors lie nearest vote by inverse distance. Three choices go beyond the
slides. The scores are the scorer's probabilities, so that any method will do. A training item is scored by a
model that has not seen it, as a new item is. And the scorer keeps a few votes of its own, which carry a
handful of labels.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.categorize.classic.calibration import Rows, held_out
from pipeline.categorize.classic.method import Labels, Method, MethodName, Table, widened
from pipeline.categorize.classic.voting import Neighbours, nearest
from pipeline.categorize.records import Item

SCORER_VOTES = 5


@dataclass(eq=False, repr=False)
class Density(Method):
    scorer: MethodName = "rocchio"
    neighbours: Neighbours = "auto"

    def _fit(self, items: list[Item], labels: Labels) -> None:
        def score(train: Rows, test: Rows) -> Table:
            scorer = self._wrapped(self.scorer, [items[n] for n in train], labels[train])
            return scorer.predict_proba([items[n] for n in test])

        self.scorer_ = self._wrapped(self.scorer, items, labels)
        self.classes_ = self.scorer_.classes_
        tested, scores = held_out(labels, score)
        self.voters_ = None
        if len(tested):
            self.voters_ = nearest(self.neighbours, len(tested), "euclidean").fit(scores, labels[tested])

    def _probabilities(self, items: list[Item]) -> Table:
        scores = self.scorer_.predict_proba(items)
        if self.voters_ is None:
            return scores
        votes = widened(self.voters_.predict_proba(scores), self.voters_.classes_, self.classes_)
        return np.asarray(
            np.average([votes, scores], axis=0, weights=[self.voters_.n_neighbors, SCORER_VOTES])
        )
