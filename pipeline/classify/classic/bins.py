"""BINS: Naive Bayes whose words share weights (Sable, "Robust Statistical Techniques", slides 24 to 46).

One half of the training set puts each word in a bin for each class, by its count there and its quantized IDF.
The other half estimates a weight for each bin. The halves swap, and the results are combined.

The slides' formulas are missing, so these are chosen. A bin's likelihood is its words' mean share of the
class's words, which does not favour a class of long texts; it leans on the first half's counts while
occurrences are few. The halves' likelihoods are averaged. A word that a sample has n times counts log2(1 + n)
times. The slides do not tie the two COMBO schedules to their numbers: the shorter is taken as the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat
from scipy.sparse import csr_array
from sklearn.metrics import precision_recall_curve

from pipeline.classify.classic.bag_of_words import BagOfWordsClassifier
from pipeline.classify.classic.base import Labels, expand_columns
from pipeline.classify.classic.bin_weights import BinWeights
from pipeline.classify.classic.calibrated import Vectorize
from pipeline.classify.classic.calibration import score_held_out
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample

# A schedule gives the share of a word's own weight, by the number of the class's samples that contain it.
SCHEDULES = {0: (0.0,), 1: (0.0, 0.5, 1.0), 2: (0.0, 0.25, 0.5, 0.75, 1.0)}


@dataclass(eq=False, repr=False)
class BinsClassifier(BagOfWordsClassifier):
    combo: Literal[0, 1, 2] = 0  # 0 uses the bins' weights alone
    unlabelled: bool = False
    beta: PositiveFloat = 0.5  # under 1, the cut-offs for unlabelled samples favour precision

    def _fit_vectorizer(self, samples: Sequence[Sample]) -> Vectorize:
        unlabelled = self.context.subsample_unlabelled() if self.unlabelled else ()
        vectorize = super()._fit_vectorizer([*samples, *unlabelled])
        self.unlabelled_counts_ = vectorize(unlabelled) if unlabelled else None
        return vectorize

    def _train(self, vectors: csr_array, labels: Labels) -> BinWeights:
        unlabelled = self.unlabelled_counts_
        extra = None if unlabelled is None else partial(self._count_confident, unlabelled)
        return BinWeights(vectors, labels, SCHEDULES[self.combo], extra)

    def _word_weights(self) -> Scores:
        return np.asarray(self.classifier_.weights)

    def _count_confident(
        self, unlabelled: csr_array, counts: csr_array, labels: Labels, classes: Labels
    ) -> Scores:
        """Counts, for each class and word, the confidently classified unlabelled samples that have it."""
        seen_classes, schedule = np.unique(labels), SCHEDULES[self.combo]
        if len(seen_classes) < 2:
            return np.zeros((len(classes), counts.shape[1]))
        tested, scores = score_held_out(
            labels,
            lambda train, test: BinWeights(counts[train], labels[train], schedule).decision_function(
                counts[test]
            ),
        )
        cutoffs = [
            best_cutoff(confidence, labels[tested] == label, self.beta)
            for label, confidence in zip(seen_classes, class_margins(scores).T, strict=True)
        ]
        margins = class_margins(BinWeights(counts, labels, schedule).decision_function(unlabelled))
        confident = expand_columns((margins >= cutoffs).astype(np.float64), seen_classes, classes)
        return np.asarray(confident.T @ unlabelled.sign())


def class_margins(scores: Scores) -> Scores:
    """Returns each class's score less the best other score, so only the predicted class's is positive."""
    second, best = np.sort(scores)[:, -2:].T[:, :, None]
    return np.asarray(scores - np.where(scores == best, second, best))


def best_cutoff(confidence: Scores, in_class: NDArray[np.bool_], beta: float) -> float:
    """Returns the minimum confidence for accepting a sample into a class that gives the highest F-beta."""
    if not in_class.any():
        return np.inf
    precision, recall, cutoffs = precision_recall_curve(in_class, confidence)
    f_beta = (1 + beta**2) * precision * recall / np.maximum(beta**2 * precision + recall, 1e-12)
    return float(cutoffs[f_beta[:-1].argmax()])
