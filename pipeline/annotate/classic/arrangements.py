"""What nouns are seen together, and in what relations: the priors that `beyond-nouns` names new photos by."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations

import numpy as np

from pipeline.annotate.classic.tables import Indices, Table

Claim = tuple[int, int, int]  # subject, relation, object


class Arrangements:
    def __init__(self, said: Table, claims: Iterable[Claim]) -> None:
        together = said.T @ said
        by_chance = np.outer(together.diagonal(), together.diagonal()) / len(said)
        self._company = (together + 0.5) / (by_chance + 0.5)
        self._priors: dict[tuple[int, int], dict[int, float]] = {}
        for subject, relation, object_ in claims:
            priors = self._priors.setdefault((subject, object_), defaultdict(float))
            priors[relation] += 1 / (together[subject, object_] + 1)

    def edges(self, nouns: Indices, ratios: Table) -> Table:
        """How well each two regions suit each two of the nouns, from the relations' likelihood ratios."""
        edges = np.tile(self._company[np.ix_(nouns, nouns)], (*ratios.shape[:2], 1, 1))
        for (a, subject), (b, object_) in permutations(enumerate(nouns.tolist()), 2):
            for relation, prior in self._priors.get((subject, object_), {}).items():
                fit = 1 - prior + prior * ratios[..., relation]
                edges[:, :, a, b] *= fit
                edges[:, :, b, a] *= fit.T
        return edges

    def borne_out(self, regions: dict[int, int], ratios: Table, least_chance: float) -> list[Claim]:
        """The likely relations between nouns, each at its region, that the photo itself supports."""
        return [
            (subject, relation, object_)
            for subject, object_ in permutations(sorted(regions), 2)
            for relation, prior in sorted(self._priors.get((subject, object_), {}).items())
            if (ratio := ratios[regions[subject], regions[object_], relation]) > 1
            and prior * ratio / (1 - prior + prior * ratio) >= least_chance
        ]
