"""Finds the categories that an editor files under another as a rule."""

import numpy as np

from pipeline.categorize.default.batch import Scores

CLEAR = 0.85  # the confidence from which the model's mistakes are rare
LEAST_CASES = 6


def conventions(predicted: Scores, labels: Scores) -> Scores:
    """A matrix that moves probability from each category to where the editor puts it.

    An editor who only corrects mistakes also disagrees with every prediction, but mostly with doubtful ones.
    A convention shows in clear cases: they must be most of all that the model put in the category.
    """
    moves = np.eye(labels.shape[1])
    if len(moves) < 3:  # of two categories, neither can be a part of the other
        return moves
    for category, row in enumerate(moves):
        filed = predicted.argmax(axis=1) == category
        clear = labels[filed & (predicted[:, category] >= CLEAR)].sum(axis=0)
        elsewhere = np.delete(clear, category).max(initial=0)
        if elsewhere >= LEAST_CASES and elsewhere > filed.sum() / 2:
            row[:] = clear / clear.sum()
    return moves
