"""Finds the categories whose samples the editor systematically labels as another category."""

import numpy as np

from pipeline.classify.protocols import Scores

HIGH_CONFIDENCE = 0.85  # the confidence from which the model's mistakes are rare
MIN_RELABELLED = 6


def estimate_relabelling_matrix(predicted: Scores, labels: Scores) -> Scores:
    """Returns a matrix that moves probability from each category to the one that the editor uses for it.

    An editor who only corrects mistakes also disagrees with every prediction, but mostly with uncertain ones.
    Systematic relabelling shows in confident predictions, so the relabelled confident ones must be the
    majority of all that the model put in the category.
    """
    matrix = np.eye(labels.shape[1])
    if len(matrix) < 3:  # of two categories, neither can be a part of the other
        return matrix
    for category, row in enumerate(matrix):
        in_category = predicted.argmax(axis=1) == category
        confident_counts = labels[in_category & (predicted[:, category] >= HIGH_CONFIDENCE)].sum(axis=0)
        relabelled = np.delete(confident_counts, category).max(initial=0)
        if relabelled >= MIN_RELABELLED and relabelled > in_category.sum() / 2:
            row[:] = confident_counts / confident_counts.sum()
    return matrix
