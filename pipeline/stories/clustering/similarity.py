"""Weighs the evidence that two clusters are about one event."""

import numpy as np
from scipy.sparse import csr_array

from pipeline.encoders import Matrix
from pipeline.stories.clustering.features import Features, Indexes

EMBEDDING_WEIGHT = 0.6  # terms have the rest
TRANSLATION_WEIGHT = 0.7  # the embedding's weight between two languages, which share few terms
PHOTO_WEIGHT = 0.1  # a shared photo only decides a close call, because outlets also reuse file photos
SAME_OUTLET_PENALTY = 0.05  # for house style
CONFLICT_PENALTY = 0.06  # if no name or figure agrees
TEMPLATE_PENALTY = 5.0  # if, on top of that, they stand between the same words
CHANCE_SLOTS = 0.1  # the share of slots that any two articles may have in common


def compare(features: Features, rows: Indexes) -> Matrix:
    """Returns the mean similarity between the articles of each cluster in `rows` and those of all others."""

    def products(vectors: Matrix) -> Matrix:
        return vectors[rows] @ vectors.T

    embedded = np.outer(features.has_english[rows], features.has_english)
    similarity: Matrix = EMBEDDING_WEIGHT * products(features.english)
    if features.has_multilingual.any():
        same_language = products(features.languages)
        weight = TRANSLATION_WEIGHT * (1 - same_language) + EMBEDDING_WEIGHT * (same_language - embedded)
        similarity += weight * products(features.multilingual)
        embedded = np.outer(features.has_multilingual[rows], features.has_multilingual)
    terms = (features.weights @ features.weights[rows].T).toarray().T
    similarity += (1 - EMBEDDING_WEIGHT * embedded) * terms
    return similarity


def adjust(features: Features, first: Indexes, second: Indexes) -> Matrix:
    """Returns what photos, outlets, names and figures add to the similarity of each pair, or take from it."""

    def shared(matrix: csr_array) -> Matrix:
        return _dot(matrix[first], matrix[second])

    same_outlet = shared(features.outlets)
    # An outlet is consistent about one event, so there a conflict says more.
    conflict = _measure_conflict(features, first, second) ** (1 - same_outlet / 2)
    # A template has the same slots, filled differently.
    template = (shared(features.slots) - shared(features.fillers) - CHANCE_SLOTS).clip(0)
    penalty: Matrix = (
        SAME_OUTLET_PENALTY * same_outlet
        + CONFLICT_PENALTY * conflict * (1 + 2 * same_outlet)
        + TEMPLATE_PENALTY * np.sqrt(conflict) * template
    )
    return PHOTO_WEIGHT * shared(features.photos) - penalty


def _measure_conflict(features: Features, first: Indexes, second: Indexes) -> Matrix:
    """Returns how far the names and figures of each pair disagree, from 0 to 1."""
    first_mentions, second_mentions = features.mentions[first], features.mentions[second]

    def disagreement(claims: csr_array) -> Matrix:
        # Each must have something that the other lacks. Otherwise one merely says more.
        totals = claims.sum(axis=1)
        only_first = totals[first] - _dot(claims[first], second_mentions)
        only_second = totals[second] - _dot(claims[second], first_mentions)
        share: Matrix = np.minimum(only_first, only_second).clip(0)
        return share

    # Figures count only as far as names disagree too, because a death toll rises within one event.
    # Between two languages, names differ anyway.
    same_language = np.vecdot(features.languages[first], features.languages[second])
    conflict: Matrix = disagreement(features.names) * disagreement(features.facts) * same_language
    return conflict


def _dot(first: csr_array, second: csr_array) -> Matrix:
    products: Matrix = (first * second).sum(axis=1)
    return products
