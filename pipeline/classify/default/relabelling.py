"""Finds the categories whose samples the editor systematically labels as another category."""

import numpy as np
from numpy.typing import NDArray

from pipeline.classify.default.batch import PredictedBatch
from pipeline.classify.default.kernel import SampleKernel
from pipeline.classify.protocols import Scores

HIGH_CONFIDENCE = 0.85  # the confidence from which the model's mistakes are rare
MIN_RELABELLED = 6
MIN_CONFIDENT_SHARE = 0.6  # of the share that is confident among the untouched samples of a category
MIN_UNTOUCHED = 10  # fewer say too little of what is typical of a category
MIN_RANK = 0.28  # a fair sample of a category ranks at 0.5, and one topic or the model's mistakes near 0.2


def estimate_relabelling_matrix(
    labelled: PredictedBatch, labels: Scores, untouched: PredictedBatch
) -> Scores:
    """Returns a matrix that moves probability from each category to the one that the editor uses for it.

    An editor who only corrects mistakes also disagrees with every prediction, but mostly with uncertain ones.
    Systematic relabelling shows in confident predictions, and in ones that are typical of the category.
    """
    matrix = np.eye(labels.shape[1])
    if len(matrix) < 3:  # of two categories, neither can be a part of the other
        return matrix
    for source, row in enumerate(matrix):
        confident, size = _find_confident(labelled, source)
        counts = labels[confident].sum(axis=0)
        target = int(counts.argmax())
        if target == source or counts[target] < MIN_RELABELLED:
            continue
        others, untouched_size = _find_confident(untouched, source)
        if others.sum() < MIN_UNTOUCHED:
            is_systematic = counts[target] > size / 2
        else:
            relabelled = labelled.take(confident & (labels[:, target] == 1))
            is_usual = counts[target] / size > MIN_CONFIDENT_SHARE * others.sum() / untouched_size
            is_systematic = is_usual and _is_typical(relabelled, untouched.take(others), source, target)
        if is_systematic:
            row[:] = counts / counts.sum()
    return matrix


def _find_confident(predicted: PredictedBatch, category: int) -> tuple[NDArray[np.bool_], int]:
    """Marks the samples that are confidently in a category, and counts all that are in it."""
    rows = predicted.probabilities
    return rows[:, category] >= HIGH_CONFIDENCE, int(np.sum(rows.argmax(axis=1) == category))


def _is_typical(relabelled: PredictedBatch, others: PredictedBatch, source: int, target: int) -> bool:
    """Returns whether the relabelled samples could have been drawn from the `others` of their category.

    The model's mistakes lean more to the target than the others do. The samples of one topic are more like
    each other than the others are like them.
    """
    own_leaning, other_leaning = (
        part.probabilities[:, target] / part.probabilities[:, source] for part in (relabelled, others)
    )
    kernel = SampleKernel(relabelled.batch)
    within = kernel(relabelled.batch)
    own_similarity = (within.sum(axis=1) - within.diagonal()) / (len(within) - 1)
    other_similarity = kernel(others.batch).mean(axis=1)
    return (
        min(_mean_rank(other_leaning, own_leaning), _mean_rank(other_similarity, own_similarity)) >= MIN_RANK
    )


def _mean_rank(values: Scores, reference: Scores) -> float:
    """Returns the share of pairs in which a value exceeds a reference (the Mann-Whitney statistic)."""
    return float(np.mean(values[:, None] >= reference))
