"""Lavrenko, Manmatha and Jeon (2003), "A model for learning the semantics of pictures".

The continuous-space relevance model draws a photo's words from one multinomial. `regions = "grid"` makes it
CRM-rect, and `descriptor = "dct"` with that CRM-rect-DCT.
"""

from dataclasses import dataclass

from pipeline.annotate.classic.arrays import FloatArray, normalize
from pipeline.annotate.classic.regions import RegionLayout
from pipeline.annotate.classic.relevance import RelevanceModel


@dataclass(eq=False, repr=False)
class Crm(RelevanceModel):
    regions: RegionLayout = "segments"

    def _word_model(self, labels: FloatArray) -> FloatArray:
        return normalize(labels)
