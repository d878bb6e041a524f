"""A decision tree, after HaCohen-Kerner et al. (2015).

They use Weka's J48. This is scikit-learn's tree with J48's entropy splits and two items to a leaf, pruned by
cost and complexity.
"""

from dataclasses import dataclass
from typing import Any

from pydantic import NonNegativeFloat
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from pipeline.categorize.classic.method import Table
from pipeline.categorize.classic.multimodal import Multimodal
from pipeline.categorize.classic.scorer import Vectors
from pipeline.categorize.classic.voting import log_shares


@dataclass(eq=False, repr=False)
class Tree(Multimodal):
    pruning: NonNegativeFloat = 0.002  # the bits an item that a split must gain

    def _steps(self, text_columns: int) -> list[Any]:
        return [
            DecisionTreeClassifier(
                criterion="entropy", min_samples_leaf=2, ccp_alpha=self.pruning, random_state=0
            )
        ]

    def _score(self, classifier: Pipeline, vectors: Vectors) -> Table:
        return log_shares(classifier, vectors)
