"""Finds each cluster's nearest neighbours, in blocks, so that memory does not grow with the pairs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pipeline.encoders import Matrix
from pipeline.stories.clustering.features import Features, Indexes
from pipeline.stories.clustering.similarity import compare

MAX_BLOCK_PAIRS = 4_000_000
NEIGHBOURS = 10


class Neighbours(NamedTuple):
    """Each field has a row for each query."""

    indexes: Indexes  # the nearest first
    similarities: Matrix  # 0 where a small batch has no more neighbours
    own: Matrix  # the query's similarity to itself

    @property
    def background(self) -> Matrix:
        """The farthest neighbour's similarity, which shows how alike other events on the subject are."""
        return self.similarities[:, -1]


def find_neighbours(
    features: Features, days: Matrix, queries: Indexes, weigh_gap: Callable[[Matrix], Matrix]
) -> Neighbours:
    """`weigh_gap` says how much similarity counts, given by how many days the query is later, or NaN."""
    shape = len(queries), NEIGHBOURS
    found = Neighbours(
        np.zeros(shape, np.intp), np.zeros(shape, np.float32), np.zeros(len(queries), np.float32)
    )
    count = min(NEIGHBOURS, len(days))
    step = max(MAX_BLOCK_PAIRS // len(days), 1)
    for start in range(0, len(queries), step):
        block = slice(start, start + step)
        rows = queries[block]
        similarity = compare(features, rows) * weigh_gap(days[rows, None] - days)
        diagonal = np.arange(len(rows)), rows
        found.own[block] = similarity[diagonal]
        similarity[diagonal] = 0
        nearest = np.argpartition(-similarity, count - 1)[:, :count]
        nearest = np.take_along_axis(nearest, np.argsort(-np.take_along_axis(similarity, nearest, 1)), 1)
        found.indexes[block, :count] = nearest
        found.similarities[block, :count] = np.take_along_axis(similarity, nearest, 1)
    return found
