"""Duygulu, Barnard, de Freitas and Forsyth (2002), "Object recognition as machine translation".

The slides leave out the chance that a word is aligned with a given region. Here it is the same for each
region of a photo, as in IBM Model 1. A photo's words are the mean of its blobs' rows of the lexicon. Words
are compared by their distributions over blobs, and a group of merged words is named after its commonest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt
from scipy.sparse.csgraph import connected_components

from pipeline.annotate.classic.arrays import EPSILON, FloatArray, IndexArray, normalize
from pipeline.annotate.classic.base import ClassicAnnotator
from pipeline.annotate.classic.blobs import BlobQuantizer
from pipeline.annotate.classic.em import run_em
from pipeline.annotate.classic.regions import ImageRegions
from pipeline.annotate.records import CaptionTerms, NamedRegions
from pipeline.errors import UnusableInputError
from pipeline.features.segments import adjacency_matrix, normalized_cuts
from pipeline.progress import Progress

MAX_CUT_COST = 0.2


@dataclass(eq=False, repr=False)
class Translation(ClassicAnnotator):
    blobs: PositiveInt = 500
    rounds: PositiveInt = 30
    # A blob is named only if its best word has this probability.
    refuse_below: Annotated[float, Field(ge=0, lt=1)] = 0
    merge_words_within: NonNegativeFloat = 0  # symmetric KL divergence, in nats
    merge_regions: bool = True

    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._blobs = BlobQuantizer(np.vstack(vectors), self.blobs)
        blob_counts = self._blobs.histograms(vectors)
        self._fit_lexicon(blob_counts, labels)
        self._canonical = np.arange(len(self.words_))
        if self.merge_words_within:
            self._canonical = self._find_canonical_words(blob_counts, labels)
            labels = np.minimum(labels @ np.eye(len(self.words_), dtype=np.float32)[self._canonical], 1)
            self._fit_lexicon(blob_counts, labels)
        if self.refuse_below:
            predicted = self.lexicon_.argmax(axis=1)[self.lexicon_.max(axis=1) >= self.refuse_below]
            if not len(predicted):
                raise UnusableInputError(
                    f"No word is as likely as refuse_below = {self.refuse_below}. Choose a lower value."
                )
            self._fit_lexicon(blob_counts, labels * np.isin(np.arange(len(self.words_)), predicted))
        groups = (self.words_[self._canonical == word_id].tolist() for word_id in np.unique(self._canonical))
        self.merged_words_ = [tuple(group) for group in groups if len(group) > 1]

    def _fit_lexicon(self, blob_counts: FloatArray, word_counts: FloatArray) -> None:
        self.lexicon_, self.log_likelihoods_ = learn_lexicon(
            blob_counts, word_counts, self.rounds, self.progress
        )

    def _find_canonical_words(self, blob_counts: FloatArray, word_counts: FloatArray) -> IndexArray:
        profiles = normalize(self.lexicon_.T * blob_counts.sum(axis=0))
        # Without smoothing, one unshared blob would separate any two words.
        profiles = 0.99 * profiles + 0.01 / profiles.shape[1]
        cross_terms = profiles @ np.log(profiles).T
        divergence = cross_terms.diagonal()[:, None] - cross_terms
        divergence = (divergence + divergence.T) / (2 * self.merge_words_within)
        groups = normalized_cuts(np.exp(-divergence) * (divergence < 1), MAX_CUT_COST)
        return np.asarray(((groups[:, None] == groups) * word_counts.sum(axis=0)).argmax(axis=1))

    def _lexicon_rows(self, photo: ImageRegions) -> FloatArray:
        rows = self.lexicon_[self._blobs.assign(photo.vectors)]
        return np.asarray(rows * (rows.max(axis=1, keepdims=True) >= self.refuse_below))

    def _word_scores(self, photo: ImageRegions) -> FloatArray:
        scores = self._lexicon_rows(photo).mean(axis=0)
        return np.asarray(scores[self._canonical] / np.bincount(self._canonical)[self._canonical])

    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions:
        names = [str(self.words_[row.argmax()]) if row.any() else None for row in self._lexicon_rows(photo)]
        if not self.merge_regions:
            return NamedRegions(photo.mask.copy(), tuple(names))
        same_name = np.array([[a is not None and a == b for a in names] for b in names])
        _, merged = connected_components(adjacency_matrix(photo.mask) & same_name, directed=False)
        firsts = np.unique(merged, return_index=True)[1]
        return NamedRegions(merged.astype(np.uint8)[photo.mask], tuple(names[n] for n in firsts))


def learn_lexicon(
    blob_counts: FloatArray, word_counts: FloatArray, rounds: int, progress: Progress
) -> tuple[FloatArray, list[float]]:
    """Returns each word's probability given each blob, and EM's log-likelihoods.

    Both arrays of counts have a row for each photo.
    """
    mixtures = normalize(blob_counts) * (blob_counts > 0)

    def step(lexicon: FloatArray) -> tuple[float, FloatArray]:
        probabilities = mixtures @ lexicon + EPSILON
        log_likelihood = (word_counts * np.log(probabilities)).sum(dtype=np.float64)
        return float(log_likelihood), normalize(lexicon * (mixtures.T @ (word_counts / probabilities)))

    return run_em(normalize(blob_counts.T @ word_counts), step, rounds, progress)
