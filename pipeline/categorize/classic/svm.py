"""A support vector machine: a baseline of Sable's, and the SMO of HaCohen-Kerner et al. (2015)."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import PositiveFloat
from sklearn.compose import make_column_transformer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC, LinearSVC

from pipeline.categorize.classic.multimodal import Multimodal
from pipeline.features.ngrams import Tfidf

PICTURE_WEIGHT = 0.5  # against the text, which the paper found to say far more


@dataclass(eq=False, repr=False)
class Svm(Multimodal):
    kernel: Literal["linear", "polynomial"] = "linear"  # the paper's best was normalized and polynomial
    cost: PositiveFloat = 0.5

    def _steps(self, text_columns: int) -> list[Any]:
        scale = make_column_transformer(
            (Tfidf(), np.arange(text_columns)),
            (Normalizer(), lambda vectors: np.arange(text_columns, vectors.shape[1])),
            sparse_threshold=1,
        ).set_params(transformer_weights={"normalizer": PICTURE_WEIGHT if text_columns else 1})
        if self.kernel == "linear":
            return [scale, LinearSVC(C=self.cost, random_state=0)]
        quadratic = SVC(C=self.cost, kernel="poly", degree=2, gamma=1, coef0=1)
        return [scale, Normalizer(), OneVsRestClassifier(quadratic)]
