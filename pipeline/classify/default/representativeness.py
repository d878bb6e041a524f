"""Estimates selection bias: the editor chooses what to label, so labels need not resemble the archive."""

import numpy as np

from pipeline.classify.protocols import Scores

RARE_SHARE = 0.1  # of an equal share; even a fair sample may lack a rarer category


def estimate_representativeness(labels: Scores, untouched: Scores) -> float:
    """Returns the largest fraction of the labels that could be a fair sample of the archive.

    `untouched` holds the probabilities of items without labels. Labels that leave out a category score zero.
    """
    categories = labels.shape[1]
    expected = (untouched.sum(axis=0) + 1 / categories) / (len(untouched) + 1)
    common = expected >= RARE_SHARE / categories
    return float(np.min(labels.mean(axis=0)[common] / expected[common], initial=1))
