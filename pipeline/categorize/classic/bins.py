"""BINS: Naive Bayes whose words share weights (Sable, "Robust Statistical Techniques", slides 24 to 46).

One half of the training set puts each word in a bin for each class, by its count there and its quantized IDF.
The other half estimates a weight for each bin. The halves swap, and the results are combined.

The slides' formulas are missing, so these are chosen. A bin's likelihood is its words' mean share of the
class's words, which does not favour a class of long texts; it leans on the first half's counts while
sightings are few. The halves' likelihoods are averaged. A word that an item has n times counts log2(1 + n)
times. The slides do not tie the two COMBO schedules to their numbers: the shorter is taken as the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from pydantic import PositiveFloat
from scipy.sparse import csr_array

from pipeline.categorize.classic.bag_of_words import BagOfWords
from pipeline.categorize.classic.bin_weights import BinWeights
from pipeline.categorize.classic.calibration import held_out
from pipeline.categorize.classic.cutoffs import best_cutoff, leads
from pipeline.categorize.classic.method import Labels, Table, widened
from pipeline.categorize.classic.scorer import Vectorize
from pipeline.categorize.records import Item

# The share of a word's own weight, by the number of the class's items that contain it.
SCHEDULES = {0: (0.0,), 1: (0.0, 0.5, 1.0), 2: (0.0, 0.25, 0.5, 0.75, 1.0)}


@dataclass(eq=False, repr=False)
class Bins(BagOfWords):
    combo: Literal[0, 1, 2] = 0  # 0 uses the bins' weights alone
    unlabelled: bool = False
    beta: PositiveFloat = 0.5  # under 1, the cut-offs for unlabelled items favour precision

    def _vectorizer(self, items: Sequence[Item]) -> Vectorize:
        archive = self.context.archive() if self.unlabelled else ()
        vectorize = super()._vectorizer([*items, *archive])
        self.archive_ = vectorize(archive) if archive else None
        return vectorize

    def _train(self, vectors: csr_array, labels: Labels) -> BinWeights:
        extra = None if self.archive_ is None else partial(self._confident_counts, self.archive_)
        return BinWeights(vectors, labels, SCHEDULES[self.combo], extra)

    def _weights(self) -> Table:
        return np.asarray(self.classifier_.weights)

    def _confident_counts(
        self, archive: csr_array, counts: csr_array, labels: Labels, classes: Labels
    ) -> Table:
        """In how many unlabelled items each word occurs, of those that are confidently put in each class."""
        known, schedule = np.unique(labels), SCHEDULES[self.combo]
        if len(known) < 2:
            return np.zeros((len(classes), counts.shape[1]))
        tested, scores = held_out(
            labels,
            lambda train, test: BinWeights(counts[train], labels[train], schedule).decision_function(
                counts[test]
            ),
        )
        cutoffs = [
            best_cutoff(confidence, labels[tested] == label, self.beta)
            for label, confidence in zip(known, leads(scores).T, strict=True)
        ]
        confident = leads(BinWeights(counts, labels, schedule).decision_function(archive)) >= cutoffs
        return np.asarray(widened(confident.astype(np.float64), known, classes).T @ archive.sign())
