"""Feng, Manmatha and Lavrenko (2004), "Multiple Bernoulli relevance models for image and video annotation".

Each word is present or absent on its own, so it counts as much in a long caption as in a short one.
"""

from dataclasses import dataclass

from pipeline.annotate.classic.relevance import RelevanceModel
from pipeline.annotate.classic.tables import Table


@dataclass(eq=False, repr=False)
class Mbrm(RelevanceModel):
    def _word_model(self, said: Table) -> Table:
        return said
