"""Gupta and Davis (2008), "Beyond nouns: exploiting prepositions and comparative adjectives for learning
visual classifiers".

EM starts from `translation`. Its E step gives each noun of a photo a region of its own, to suit both the
regions' looks and the relations that were said. Its M step relearns the nouns and the relations' stumps.

Where the slides are silent:
- Both the E step and the naming of new photos use belief propagation.
- Each region is taken to show one of its photo's nouns, in proportion to their claims on it.
- A relation's stump starts from its plain meaning, if it is one of the 19, and otherwise from nothing.
- Two regions of a new photo also favour nouns that are often said together.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from pipeline.annotate.classic.arrangements import Arrangements, Claim
from pipeline.annotate.classic.beliefs import beliefs
from pipeline.annotate.classic.blobs import Blobs
from pipeline.annotate.classic.method import Method
from pipeline.annotate.classic.nouns import Nouns
from pipeline.annotate.classic.regions import Regions
from pipeline.annotate.classic.relations import Cuts, Stumps
from pipeline.annotate.classic.tables import Indices, Table, shares
from pipeline.annotate.classic.translation import Translation, learn_lexicon
from pipeline.annotate.records import NamedRegions, Relation, Wording
from pipeline.features.regions import SIZE

SHARED_REGION = 0.02  # the odds of two nouns on one region, which a photo with few regions needs
CANDIDATES = 12  # nouns weighed for a new photo
COUPLING = 2  # how many independent neighbours all the other regions of a photo count as
SURE = 0.7


class Example(NamedTuple):
    nouns: Indices
    claims: list[Claim]  # whose subjects and objects are places in `nouns`
    outcomes: NDArray[np.bool_]


@dataclass(eq=False, repr=False)
class BeyondNouns(Method):
    neighbours: PositiveInt = 25
    rounds: PositiveInt = 5

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        held = list(photos)
        self.relations_ = sorted({relation.name for wording in wordings for relation in wording.relations})
        self._cuts = Cuts(held, self.relations_)
        examples = [self._example(*parts) for parts in zip(held, said, wordings, strict=True)]
        vectors, nouns = [photo.vectors for photo in held], [example.nouns for example in examples]
        blobs = Blobs(np.vstack(vectors), Translation.blobs)
        lexicon, _ = learn_lexicon(blobs.counts(vectors), said, Translation.rounds, self.progress)
        evidence = [np.log(lexicon[np.ix_(blobs(v), n)] + 0.01) for v, n in zip(vectors, nouns, strict=True)]
        self._nouns = Nouns(vectors, self.neighbours)
        self._stumps = self._learn_stumps(examples, [shares(np.exp(logs), axis=0) for logs in evidence])
        for done in range(1, self.rounds + 1):
            assignments = [self._assign(*pair) for pair in zip(examples, evidence, strict=True)]
            self._stumps = self._learn_stumps(examples, assignments)
            evidence = self._nouns.learn(list(map(shares, assignments)), nouns, len(self.words_))
            self.progress("Learning relations", done, self.rounds)
        claims = ((e.nouns[a], relation, e.nouns[b]) for e in examples for a, relation, b in e.claims)
        self._arrangements = Arrangements(said, claims)

    def _example(self, photo: Regions, said: Table, wording: Wording) -> Example:
        nouns = np.flatnonzero(said)
        places = {word: place for place, word in enumerate(self.words_[nouns].tolist())}
        claims = [
            (places[subject], self.relations_.index(name), places[object_])
            for subject, name, object_ in dict.fromkeys(wording.relations)
            if subject != object_ and {subject, object_} <= places.keys()
        ]
        return Example(nouns, claims, self._cuts.outcomes(photo) if claims else np.empty(0, bool))

    def _assign(self, example: Example, evidence: Table) -> Table:
        """By region and noun, the chance that the noun was said of that region."""
        regions, nouns = evidence.shape
        edges = np.tile(np.where(np.eye(regions), SHARED_REGION, 1), (nouns, nouns, 1, 1))
        for subject, relation, object_ in example.claims:
            ratios = self._stumps.ratios(example.outcomes)[..., relation]
            edges[subject, object_] *= ratios
            edges[object_, subject] *= ratios.T
        return beliefs(evidence.T, edges).T

    def _learn_stumps(self, examples: list[Example], assignments: list[Table]) -> Stumps:
        passes, mentions = np.zeros((len(self.relations_), len(self._cuts))), np.zeros(len(self.relations_))
        for example, assigned in zip(examples, assignments, strict=True):
            for subject, relation, object_ in example.claims:
                pairs = np.outer(assigned[:, subject], assigned[:, object_])
                np.fill_diagonal(pairs, 0)
                passes[relation] += np.tensordot(pairs, example.outcomes)
                mentions[relation] += pairs.sum()
        return self._cuts.stumps(passes, mentions)

    def _infer(self, photo: Regions) -> tuple[Table, Table, Table]:
        """Each region's nouns by its looks alone, and in its company; and the relations' ratios."""
        alone = self._nouns.chances(photo.vectors)
        nouns = np.argsort(-alone.max(axis=0), kind="stable")[:CANDIDATES]
        ratios = self._stumps.ratios(self._cuts.outcomes(photo))
        edges = self._arrangements.edges(nouns, ratios) ** (COUPLING / max(len(alone) - 1, COUPLING))
        jointly = np.zeros_like(alone)
        jointly[:, nouns] = beliefs(np.log(alone[:, nouns]), edges)
        return alone, jointly, ratios

    def _word_scores(self, photo: Regions) -> Table:
        alone, jointly, _ = self._infer(photo)
        return np.asarray((alone + jointly).mean(axis=0) / 2)

    def _named(self, photo: Regions) -> NamedRegions:
        _, jointly, ratios = self._infer(photo)
        by_size = np.argsort(photo.looks[:, SIZE]).tolist()
        largest = {int(jointly[n].argmax()): n for n in by_size if jointly[n].max() >= SURE}
        relations = tuple(
            Relation(str(self.words_[subject]), self.relations_[relation], str(self.words_[object_]))
            for subject, relation, object_ in self._arrangements.borne_out(largest, ratios, SURE)
        )
        return replace(self._best_names(photo, jointly), relations=relations)
