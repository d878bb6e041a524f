"""A decision tree, after HaCohen-Kerner et al. (2015).

They use Weka's J48. This is scikit-learn's tree with J48's entropy splits and two samples to a leaf, pruned
by cost and complexity.
"""

from dataclasses import dataclass
from typing import Any

from pydantic import NonNegativeFloat
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from pipeline.classify.classic.calibrated import Vectors
from pipeline.classify.classic.multimodal import MultimodalClassifier
from pipeline.classify.classic.voting import log_vote_shares
from pipeline.classify.protocols import Scores


@dataclass(eq=False, repr=False)
class TreeClassifier(MultimodalClassifier):
    pruning: NonNegativeFloat = 0.002  # the bits per sample that a split must gain

    def _make_steps(self, text_columns: int) -> list[Any]:
        return [
            DecisionTreeClassifier(
                criterion="entropy", min_samples_leaf=2, ccp_alpha=self.pruning, random_state=0
            )
        ]

    def _score(self, classifier: Pipeline, vectors: Vectors) -> Scores:
        return log_vote_shares(classifier, vectors)
