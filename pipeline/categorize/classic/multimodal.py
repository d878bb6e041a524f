"""The features of HaCohen-Kerner et al. (2015): a text's n-grams beside the SIFT-VLAD of its picture."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pipeline.categorize.classic.calibration import Rows
from pipeline.categorize.classic.method import Labels
from pipeline.categorize.classic.scorer import Scorer, Vectorize, Vectors, readable
from pipeline.categorize.records import Item
from pipeline.features.ngrams import CommonNgrams, WordCounts
from pipeline.features.selection import select
from pipeline.features.vlad import SiftVlad


@dataclass(eq=False, repr=False)
class Multimodal(Scorer):
    """As in the paper, text and picture features are selected apart. "auto" selects all but plain words."""

    features: Literal["words", "ngrams", "visual", "ngrams+visual"] = "words"
    selection: Literal["auto", "none", "text", "visual", "both"] = "auto"

    @abstractmethod
    def _steps(self, text_columns: int) -> list[Any]:
        """The unfitted classifier, after any transformers. The text's columns come before the picture's."""

    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        counts = WordCounts() if self.features == "words" else CommonNgrams()
        of_text = self._word_vectorizer(counts, [] if self.features == "visual" else items)
        self.text_columns_ = len(counts.columns)
        if "visual" not in self.features:
            return of_text
        vlad = SiftVlad().fit([item.image for item in items])
        return lambda items: hstack(
            [of_text(items), csr_array(vlad.transform([item.image for item in items]))], "csr", np.float32
        )

    def _train(self, vectors: Vectors, labels: Labels) -> Pipeline:
        text, visual = np.split(np.arange(vectors.shape[1]), [self.text_columns_])
        text, visual = (
            self._kept("text", text, vectors, labels),
            self._kept("visual", visual, vectors, labels),
        )
        kept = np.concatenate([text, visual])
        keep = FunctionTransformer(lambda vectors: vectors[:, kept])
        return make_pipeline(keep, *self._steps(len(text))).fit(vectors, labels)

    def _kept(self, part: str, columns: Rows, vectors: Vectors, labels: Labels) -> Rows:
        wanted = self.features != "words" if self.selection == "auto" else self.selection in (part, "both")
        if not wanted or not len(columns):
            return columns
        # An item without a picture, or without text, says nothing about which of those features matter.
        block = vectors[:, columns]
        rows = readable(block)
        return columns[select(block[rows], labels[rows])] if len(rows) else columns[:1]
