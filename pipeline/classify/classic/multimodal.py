"""The features of HaCohen-Kerner et al. (2015): a text's n-grams beside the SIFT-VLAD of its image."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pipeline.classify.classic.base import Labels
from pipeline.classify.classic.calibrated import CalibratedClassifier, Vectorize, Vectors, nonzero_rows
from pipeline.classify.classic.calibration import Rows
from pipeline.classify.records import Sample
from pipeline.features.ngrams import CommonNgrams, WordCounts
from pipeline.features.selection import select_features
from pipeline.features.vlad import SiftVlad


@dataclass(eq=False, repr=False)
class MultimodalClassifier(CalibratedClassifier):
    """Selects text and image features separately, as the paper does. "auto" selects all but plain words."""

    features: Literal["words", "ngrams", "visual", "ngrams+visual"] = "words"
    selection: Literal["auto", "none", "text", "visual", "both"] = "auto"

    @abstractmethod
    def _make_steps(self, text_columns: int) -> list[Any]:
        """Returns any transformers, then the unfitted classifier. Text columns come before image columns."""

    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        counts = WordCounts() if self.features == "words" else CommonNgrams()
        vectorize_text = self._fit_word_vectorizer(counts, [] if self.features == "visual" else samples)
        self.text_columns_ = len(counts.columns)
        if "visual" not in self.features:
            return vectorize_text
        vlad = SiftVlad().fit([sample.image for sample in samples])
        return lambda samples: hstack(
            [vectorize_text(samples), csr_array(vlad.transform([sample.image for sample in samples]))],
            "csr",
            np.float32,
        )

    def _train(self, vectors: Vectors, labels: Labels) -> Pipeline:
        text, visual = np.split(np.arange(vectors.shape[1]), [self.text_columns_])
        text, visual = (
            self._select_columns("text", text, vectors, labels),
            self._select_columns("visual", visual, vectors, labels),
        )
        kept = np.concatenate([text, visual])
        keep = FunctionTransformer(lambda vectors: vectors[:, kept])
        return make_pipeline(keep, *self._make_steps(len(text))).fit(vectors, labels)

    def _select_columns(self, part: str, columns: Rows, vectors: Vectors, labels: Labels) -> Rows:
        should_select = (
            self.features != "words" if self.selection == "auto" else self.selection in (part, "both")
        )
        if not should_select or not len(columns):
            return columns
        # A sample without an image, or without text, says nothing about which of those features matter.
        block = vectors[:, columns]
        rows = nonzero_rows(block)
        return columns[select_features(block[rows], labels[rows])] if len(rows) else columns[:1]
