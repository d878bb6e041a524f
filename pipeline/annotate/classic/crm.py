"""Lavrenko, Manmatha and Jeon (2003), "A model for learning the semantics of pictures".

The continuous-space relevance model draws a photo's words from one multinomial. `regions = "grid"` makes it
CRM-rect, and `descriptor = "dct"` with that CRM-rect-DCT.
"""

from dataclasses import dataclass

from pipeline.annotate.classic.regions import Layout
from pipeline.annotate.classic.relevance import RelevanceModel
from pipeline.annotate.classic.tables import Table, shares


@dataclass(eq=False, repr=False)
class Crm(RelevanceModel):
    regions: Layout = "segments"

    def _word_model(self, said: Table) -> Table:
        return shares(said)
