"""A support vector machine: a baseline of Sable's, and the SMO of HaCohen-Kerner et al. (2015)."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import PositiveFloat
from sklearn.compose import make_column_transformer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC, LinearSVC

from pipeline.classify.classic.multimodal import MultimodalClassifier
from pipeline.features.ngrams import Tfidf

IMAGE_WEIGHT = 0.5  # relative to the text, which the paper found far more informative


@dataclass(eq=False, repr=False)
class SvmClassifier(MultimodalClassifier):
    kernel: Literal["linear", "polynomial"] = "linear"  # the paper's best was normalized and polynomial
    cost: PositiveFloat = 0.5

    def _make_steps(self, text_columns: int) -> list[Any]:
        scale = make_column_transformer(
            (Tfidf(), np.arange(text_columns)),
            (Normalizer(), lambda vectors: np.arange(text_columns, vectors.shape[1])),
            sparse_threshold=1,
        ).set_params(transformer_weights={"normalizer": IMAGE_WEIGHT if text_columns else 1})
        if self.kernel == "linear":
            return [scale, LinearSVC(C=self.cost, random_state=0)]
        quadratic = SVC(C=self.cost, kernel="poly", degree=2, gamma=1, coef0=1)
        return [scale, Normalizer(), OneVsRestClassifier(quadratic)]
