"""Gupta and Davis (2008), "Beyond nouns: exploiting prepositions and comparative adjectives"."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from pipeline.annotate.classic.beliefs import beliefs
from pipeline.annotate.classic.blobs import Blobs
from pipeline.annotate.classic.method import Method
from pipeline.annotate.classic.nouns import Nouns
from pipeline.annotate.classic.regions import Regions
from pipeline.annotate.classic.relations import Stumps, Tests
from pipeline.annotate.classic.tables import Indices, Table, shares
from pipeline.annotate.classic.translation import Translation, learn_lexicon
from pipeline.annotate.records import NamedRegions, Relation, Wording
from pipeline.features.regions import SIZE

CANDIDATES = 12  # nouns weighed for a new photo
COUPLING = 2.0  # how many independent neighbours all the other regions of a photo count as
SURE = 0.7
SHARED_REGION = 0.02
SPREAD = 1.0
AREA = 0.5
COMPANY = 1.0


class Example(NamedTuple):
    nouns: Indices
    said: list[tuple[int, int, int]]  # places in `nouns` of subject and object, and the relation
    outcomes: NDArray[np.bool_]
    sizes: Table


@dataclass(eq=False, repr=False)
class BeyondNouns(Method):
    neighbours: PositiveInt = 40
    rounds: PositiveInt = 5

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        held = list(photos)
        self.relations_ = sorted({relation.name for wording in wordings for relation in wording.relations})
        self._tests = Tests(held, self.relations_)
        examples = [self._example(*parts) for parts in zip(held, said, wordings, strict=True)]
        vectors, nouns = [photo.vectors for photo in held], [example.nouns for example in examples]
        blobs = Blobs(np.vstack(vectors), Translation.blobs)
        lexicon, _ = learn_lexicon(blobs.counts(vectors), said, Translation.rounds, self.progress)
        evidence = [np.log(lexicon[np.ix_(blobs(v), n)] + 0.01) for v, n in zip(vectors, nouns, strict=True)]
        self._nouns = Nouns(vectors, self.neighbours)
        self._stumps = self._learn_stumps(examples, [shares(np.exp(e), axis=0) for e in evidence])
        for done in range(1, self.rounds + 1):
            assignments = [self._assign(*pair) for pair in zip(examples, evidence, strict=True)]
            self._stumps = self._learn_stumps(examples, assignments)
            labels = [a * (SPREAD / (a.sum(axis=1, keepdims=True) + 1e-3) + 1 - SPREAD) for a in assignments]
            evidence = self._nouns.learn(labels, nouns, len(self.words_))
            self.progress("Learning relations", done, self.rounds)
        self._learn_priors(examples, said)

    def _example(self, photo: Regions, said: Table, wording: Wording) -> Example:
        nouns = np.flatnonzero(said)
        places = {word: place for place, word in enumerate(self.words_[nouns].tolist())}
        relations = [
            (places[subject], places[object_], self.relations_.index(name))
            for subject, name, object_ in dict.fromkeys(wording.relations)
            if subject != object_ and {subject, object_} <= places.keys()
        ]
        outcomes = self._tests.outcomes(photo) if relations else np.empty(0, bool)
        return Example(nouns, relations, outcomes, photo.looks[:, SIZE])

    def _assign(self, example: Example, evidence: Table) -> Table:
        """The E step: by region and noun, the chance that the noun was said of that region."""
        regions, nouns = evidence.shape
        edges = np.tile(np.where(np.eye(regions), SHARED_REGION, 1), (nouns, nouns, 1, 1))
        ratios = self._stumps.ratios(example.outcomes) if example.said else edges
        for subject, object_, relation in example.said:
            edges[subject, object_] *= ratios[..., relation]
            edges[object_, subject] *= ratios[..., relation].T
        return beliefs(evidence.T + AREA * np.log(example.sizes), edges).T

    def _learn_stumps(self, examples: list[Example], assignments: list[Table]) -> Stumps:
        passes, mentions = np.zeros((len(self.relations_), len(self._tests))), np.zeros(len(self.relations_))
        for example, assigned in zip(examples, assignments, strict=True):
            for subject, object_, relation in example.said:
                pairs = np.outer(assigned[:, subject], assigned[:, object_])
                np.fill_diagonal(pairs, 0)
                passes[relation] += np.tensordot(pairs, example.outcomes)
                mentions[relation] += pairs.sum()
        return self._tests.stumps(passes, mentions)

    def _learn_priors(self, examples: list[Example], said: Table) -> None:
        together = said.T @ said
        expected = np.outer(together.diagonal(), together.diagonal()) / len(said)
        self._company = (together + 0.5) / (expected + 0.5)
        self._usually: dict[tuple[int, int], Table] = defaultdict(lambda: np.zeros(len(self.relations_)))
        for example in examples:
            for subject, object_, relation in example.said:
                pair = (int(example.nouns[subject]), int(example.nouns[object_]))
                self._usually[pair][relation] += 1 / (together[pair] + 1)
        self._usually = dict(self._usually)

    def _infer(self, photo: Regions) -> tuple[Table, Table, Table]:
        """Each region's nouns by its looks alone and in its company, and the relations' ratios."""
        alone = self._nouns.chances(photo.vectors)
        candidates = np.argsort(-alone.max(axis=0), kind="stable")[:CANDIDATES]
        ratios = self._stumps.ratios(self._tests.outcomes(photo))
        regions = len(alone)
        edges = np.tile(self._company[np.ix_(candidates, candidates)] ** COMPANY, (regions, regions, 1, 1))
        for (a, subject), (b, object_) in permutations(enumerate(candidates.tolist()), 2):
            if (usually := self._usually.get((subject, object_))) is not None:
                fit = (1 - usually + usually * ratios).prod(axis=2)
                edges[:, :, a, b] *= fit
                edges[:, :, b, a] *= fit.T
        jointly = np.zeros_like(alone)
        jointly[:, candidates] = beliefs(
            np.log(alone[:, candidates]), edges ** min(1, COUPLING / max(regions - 1, 1))
        )
        return alone, jointly, ratios

    def _word_scores(self, photo: Regions) -> Table:
        alone, jointly, _ = self._infer(photo)
        return np.asarray((alone + jointly).mean(axis=0) / 2)

    def _named(self, photo: Regions) -> NamedRegions:
        _, jointly, ratios = self._infer(photo)
        sure = [n for n in np.argsort(photo.looks[:, SIZE]) if jointly[n].max() >= SURE]
        largest = {int(jointly[n].argmax()): n for n in sure}
        relations = tuple(
            Relation(str(self.words_[subject]), name, str(self.words_[object_]))
            for subject, object_ in permutations(sorted(largest), 2)
            for name, usually, ratio in zip(
                self.relations_,
                self._usually.get((subject, object_), ()),
                ratios[largest[subject], largest[object_]],
                strict=False,
            )
            if usually * ratio >= SURE * (1 - usually + usually * ratio) and ratio > 1
        )
        return replace(self._best_names(photo, jointly), relations=relations)
