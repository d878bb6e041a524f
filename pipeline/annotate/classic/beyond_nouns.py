"""Gupta and Davis (2008), "Beyond nouns: exploiting prepositions and comparative adjectives for learning
visual classifiers".

EM starts from `translation`. Its E step gives each noun of a photo a region of its own, to suit both the
regions' appearance and the stated relations. Its M step relearns the nouns and the relations' stumps.

Where the slides are silent:
- Both the E step and the naming of new photos use belief propagation.
- Each region is taken to show one of its photo's nouns, in proportion to their assignments to it.
- A relation's stump starts from its plain meaning, if it is one of the 19, and otherwise from nothing.
- Two regions of a new photo also favour nouns that are often mentioned together.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from pipeline.annotate.classic.arrays import FloatArray, IndexArray, normalize, normalize_logs
from pipeline.annotate.classic.base import ClassicAnnotator
from pipeline.annotate.classic.blobs import BlobQuantizer
from pipeline.annotate.classic.nouns import NounModel
from pipeline.annotate.classic.regions import ImageRegions
from pipeline.annotate.classic.relations import CandidateSplits, RelationIds, RelationPriors, RelationStumps
from pipeline.annotate.classic.translation import Translation, learn_lexicon
from pipeline.annotate.records import CaptionTerms, NamedRegions, Relation
from pipeline.features.regions import SIZE

# Two nouns may share a region at these odds, as a photo with few regions requires.
SHARED_REGION_ODDS = 0.02
MAX_CANDIDATE_NOUNS = 12  # for a new photo
EFFECTIVE_NEIGHBOURS = 2  # All of a photo's other regions count as this many independent neighbours.
MIN_CONFIDENCE = 0.7
PROPAGATION_SWEEPS = 6


class RelationSample(NamedTuple):
    nouns: IndexArray
    relations: list[RelationIds]  # Their subjects and objects are indices into `nouns`.
    outcomes: NDArray[np.bool_]


@dataclass(eq=False, repr=False)
class BeyondNouns(ClassicAnnotator):
    neighbours: PositiveInt = 25
    rounds: PositiveInt = 5

    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        all_photos = list(photos)
        self.relations_ = sorted({relation.name for caption in captions for relation in caption.relations})
        self._splits = CandidateSplits(all_photos, self.relations_)
        samples = [self._build_sample(*parts) for parts in zip(all_photos, labels, captions, strict=True)]
        vectors, nouns = [photo.vectors for photo in all_photos], [sample.nouns for sample in samples]
        blobs = BlobQuantizer(np.vstack(vectors), Translation.blobs)
        lexicon, _ = learn_lexicon(blobs.histograms(vectors), labels, Translation.rounds, self.progress)
        evidence = [
            np.log(lexicon[np.ix_(blobs.assign(v), n)] + 0.01) for v, n in zip(vectors, nouns, strict=True)
        ]
        self._noun_model = NounModel(vectors, self.neighbours)
        self._stumps = self._fit_stumps(samples, [normalize(np.exp(logs), axis=0) for logs in evidence])
        for done in range(1, self.rounds + 1):
            assignments = [self._assign_nouns(*pair) for pair in zip(samples, evidence, strict=True)]
            self._stumps = self._fit_stumps(samples, assignments)
            evidence = self._noun_model.update(list(map(normalize, assignments)), nouns, len(self.words_))
            self.progress("Learning relations", done, self.rounds)
        relations = ((s.nouns[a], relation, s.nouns[b]) for s in samples for a, relation, b in s.relations)
        self._relation_priors = RelationPriors(labels, relations)

    def _build_sample(self, photo: ImageRegions, labels: FloatArray, caption: CaptionTerms) -> RelationSample:
        nouns = np.flatnonzero(labels)
        positions = {word: position for position, word in enumerate(self.words_[nouns].tolist())}
        relations = [
            (positions[subject], self.relations_.index(name), positions[object_])
            for subject, name, object_ in dict.fromkeys(caption.relations)
            if subject != object_ and {subject, object_} <= positions.keys()
        ]
        outcomes = self._splits.outcomes(photo) if relations else np.empty(0, bool)
        return RelationSample(nouns, relations, outcomes)

    def _assign_nouns(self, sample: RelationSample, evidence: FloatArray) -> FloatArray:
        """Returns the probability that each noun refers to each region, by region and noun."""
        regions, nouns = evidence.shape
        edges = np.tile(np.where(np.eye(regions), SHARED_REGION_ODDS, 1), (nouns, nouns, 1, 1))
        for subject, relation, object_ in sample.relations:
            ratios = self._stumps.ratios(sample.outcomes)[..., relation]
            edges[subject, object_] *= ratios
            edges[object_, subject] *= ratios.T
        return propagate_beliefs(evidence.T, edges).T

    def _fit_stumps(self, samples: list[RelationSample], assignments: list[FloatArray]) -> RelationStumps:
        n_passes = np.zeros((len(self.relations_), len(self._splits)))
        n_mentions = np.zeros(len(self.relations_))
        for sample, assigned in zip(samples, assignments, strict=True):
            for subject, relation, object_ in sample.relations:
                pairs = np.outer(assigned[:, subject], assigned[:, object_])
                np.fill_diagonal(pairs, 0)
                n_passes[relation] += np.tensordot(pairs, sample.outcomes)
                n_mentions[relation] += pairs.sum()
        return self._splits.fit_stumps(n_passes, n_mentions)

    def _infer(self, photo: ImageRegions) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Returns each region's noun probabilities, independent and joint, and the relations' ratios."""
        independent = self._noun_model.predict_proba(photo.vectors)
        nouns = np.argsort(-independent.max(axis=0), kind="stable")[:MAX_CANDIDATE_NOUNS]
        ratios = self._stumps.ratios(self._splits.outcomes(photo))
        power = EFFECTIVE_NEIGHBOURS / max(len(independent) - 1, EFFECTIVE_NEIGHBOURS)
        edges = self._relation_priors.edge_potentials(nouns, ratios) ** power
        joint = np.zeros_like(independent)
        joint[:, nouns] = propagate_beliefs(np.log(independent[:, nouns]), edges)
        return independent, joint, ratios

    def _word_scores(self, photo: ImageRegions) -> FloatArray:
        independent, joint, _ = self._infer(photo)
        return np.asarray((independent + joint).mean(axis=0) / 2)

    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions:
        _, joint, ratios = self._infer(photo)
        by_size = np.argsort(photo.appearance[:, SIZE]).tolist()
        largest = {int(joint[n].argmax()): n for n in by_size if joint[n].max() >= MIN_CONFIDENCE}
        supported = self._relation_priors.supported_relations(largest, ratios, MIN_CONFIDENCE)
        relations = tuple(
            Relation(str(self.words_[subject]), self.relations_[relation], str(self.words_[object_]))
            for subject, relation, object_ in supported
        )
        return replace(self._name_by_best_score(photo, joint), relations=relations)


def propagate_beliefs(evidence: FloatArray, edges: FloatArray) -> FloatArray:
    """Returns each node's marginal, by loopy belief propagation on a small, fully connected graph.

    `evidence[i, a]` is a log potential, and `edges[i, j, a, b]` is a potential.
    """
    others = ~np.eye(len(evidence), dtype=bool)[..., None]
    messages = np.zeros(edges.shape[:3])  # log messages from i to j
    for _ in range(PROPAGATION_SWEEPS):
        cavity = (evidence + messages.sum(axis=0))[:, None] - messages.swapaxes(0, 1)
        updated = np.log(normalize((normalize_logs(cavity)[0][:, :, None] @ edges)[:, :, 0]))
        # Without damping, the messages oscillate between two answers.
        messages = others * (0.3 * messages + 0.7 * updated)
    return normalize_logs(evidence + messages.sum(axis=0))[0]
