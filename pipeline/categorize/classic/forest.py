"""A random forest, the best method of HaCohen-Kerner et al. (2015), whose best run had 800 trees."""

from dataclasses import dataclass
from typing import Any

from pydantic import PositiveInt
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline

from pipeline.categorize.classic.method import Table
from pipeline.categorize.classic.multimodal import Multimodal
from pipeline.categorize.classic.scorer import Vectors
from pipeline.categorize.classic.voting import log_shares


@dataclass(eq=False, repr=False)
class Forest(Multimodal):
    trees: PositiveInt = 100

    def _steps(self, text_columns: int) -> list[Any]:
        return [RandomForestClassifier(self.trees, random_state=0)]

    def _score(self, classifier: Pipeline, vectors: Vectors) -> Table:
        return log_shares(classifier, vectors)
