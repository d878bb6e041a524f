"""Feng, Manmatha and Lavrenko (2004), "Multiple Bernoulli relevance models for image and video annotation".

Each word is present or absent on its own, so it counts as much in a long caption as in a short one.
"""

from dataclasses import dataclass

from pipeline.annotate.classic.arrays import FloatArray
from pipeline.annotate.classic.relevance import RelevanceModel


@dataclass(eq=False, repr=False)
class Mbrm(RelevanceModel):
    def _word_model(self, labels: FloatArray) -> FloatArray:
        return labels
