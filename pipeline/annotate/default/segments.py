"""Divides a photo into segments of similar texture, and turns their scores into a mask of named regions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import squareform

from pipeline.annotate.records import NamedRegions
from pipeline.encoders import Encoders, Matrix, PhotoEncoding, l2_normalize

N_SEGMENTS = 32
POSITION_WEIGHT = 0.8  # This weighs the distance between two patches against that between their textures.
CENTRING = 0.75  # This much of the whole photo's score is assumed to leak into each segment's.
SMOOTHING_GAMMA, SMOOTHING = 6.0, 0.6


class Segments(NamedTuple):
    """The segments of one photo. Every field but `grid` has a row for each segment."""

    grid: NDArray[np.intp]  # the segment of each patch
    areas: Matrix  # as fractions of the photo
    positions: Matrix  # (down, across), from 0 to 1
    textures: Matrix
    embeddings: Matrix  # in the same space as prompts

    def centre(self, scores: Matrix, amount: float = CENTRING) -> Matrix:
        """Subtracts `amount` of the photo's mean score, which leaves what sets each segment apart."""
        return np.asarray(scores - amount * self.areas @ scores, np.float32)

    def smooth(self, scores: Matrix) -> Matrix:
        """Moves scores towards those of similar segments, since one segment alone is easily misread."""
        textures = l2_normalize(self.textures - self.areas @ self.textures)
        similarity = np.exp(SMOOTHING_GAMMA * textures @ textures.T) * self.areas
        np.fill_diagonal(similarity, 0)
        return np.asarray(
            scores + SMOOTHING * (similarity @ scores / similarity.sum(axis=1)[:, None] - scores)
        )

    def interpolate(self, scores: Matrix) -> Matrix:
        """Returns scores by name, row and column, at twice the patches' resolution, which rounds edges."""
        upsample = _upsampling_matrix(len(self.grid))
        return np.asarray(upsample @ scores[self.grid].transpose(2, 0, 1) @ upsample.T)

    def to_regions(self, scores: Matrix, names: Sequence[str | None]) -> NamedRegions:
        """Gives each position its best name."""
        winners = np.unique(scores.argmax(axis=1))
        best = self.interpolate(scores[:, winners]).argmax(axis=0)
        words = list(dict.fromkeys(names[winners[n]] for n in np.unique(best)))
        word_ids = [words.index(names[n]) if names[n] in words else 0 for n in winners]
        return NamedRegions(np.array(word_ids, np.uint8)[best], tuple(words))


def segment_photo(view: PhotoEncoding, encoders: Encoders) -> Segments:
    side = len(view.patches)
    patches, textures = (grid.reshape(side**2, -1) for grid in (view.patches, view.textures))
    positions = cell_centres(side).reshape(-1, 2)
    segment_ids = _ward_labels(
        np.hstack([l2_normalize(textures - textures.mean(axis=0)), POSITION_WEIGHT * positions]), N_SEGMENTS
    )
    members = (segment_ids == np.arange(segment_ids.max() + 1)[:, None]).astype(np.float32)
    averaging = members / members.sum(axis=1, keepdims=True)
    embeddings = encoders.regions(averaging @ patches)
    return Segments(
        segment_ids.reshape(side, side),
        members.mean(axis=1),
        averaging @ positions,
        averaging @ textures,
        embeddings,
    )


def cell_centres(side: int) -> Matrix:
    """Returns the centres of a square grid's cells by row and column, as (down, across) from 0 to 1."""
    return np.asarray((np.indices((side, side)).transpose(1, 2, 0) + 0.5) / side, np.float32)


def _ward_labels(points: Matrix, count: int) -> NDArray[np.intp]:
    products = points @ points.T  # This is many times quicker than SciPy's own distances.
    squared_norms = products.diagonal()
    distances = np.sqrt(np.maximum(squared_norms[:, None] + squared_norms - 2 * products, 0))
    return np.asarray(fcluster(ward(squareform(distances, checks=False)), count, "maxclust") - 1, np.intp)


def _upsampling_matrix(side: int) -> Matrix:
    """Returns the matrix that interpolates linearly to twice as many cells."""
    coordinates = (np.arange(2 * side, dtype=np.float32) / 2 - 0.25).clip(0, side - 1)
    return np.asarray(np.maximum(1 - np.abs(coordinates[:, None] - np.arange(side)), 0), np.float32)
