"""A random forest, the best method of HaCohen-Kerner et al. (2015), whose best run had 800 trees."""

from dataclasses import dataclass
from typing import Any

from pydantic import PositiveInt
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline

from pipeline.classify.classic.calibrated import Vectors
from pipeline.classify.classic.multimodal import MultimodalClassifier
from pipeline.classify.classic.voting import log_vote_shares
from pipeline.classify.protocols import Scores


@dataclass(eq=False, repr=False)
class ForestClassifier(MultimodalClassifier):
    trees: PositiveInt = 100

    def _make_steps(self, text_columns: int) -> list[Any]:
        return [RandomForestClassifier(self.trees, random_state=0)]

    def _score(self, classifier: Pipeline, vectors: Vectors) -> Scores:
        return log_vote_shares(classifier, vectors)
