"""A photo cut into pieces of like texture, and the map of its regions once the pieces are named."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import squareform

from pipeline.annotate.records import NamedRegions
from pipeline.encoders import Encoders, Matrix, View, unit

PIECES = 32
PLACE_WEIGHT = 0.8  # of the distance between two patches, beside that between their textures
SHARED = 0.75  # how much of what a piece says is taken to be an echo of the whole photo
LIKENESS_SHARPNESS, SMOOTHING = 6.0, 0.6


class Segments(NamedTuple):
    """But for `grid`, a row for each piece."""

    grid: NDArray[np.intp]  # the piece of each patch
    areas: Matrix  # as shares of the photo
    places: Matrix  # down and across, from 0 to 1
    textures: Matrix
    meanings: Matrix  # in the space of prompts

    def contrast(self, scores: Matrix, shared: float = SHARED) -> Matrix:
        """What sets each piece apart from its photo."""
        return np.asarray(scores - shared * self.areas @ scores, np.float32)

    def smoothed(self, scores: Matrix) -> Matrix:
        """Drawn toward those of pieces that look alike, since one piece alone is easily misread."""
        looks = unit(self.textures - self.areas @ self.textures)
        likeness = np.exp(LIKENESS_SHARPNESS * looks @ looks.T) * self.areas
        np.fill_diagonal(likeness, 0)
        return np.asarray(scores + SMOOTHING * (likeness @ scores / likeness.sum(axis=1)[:, None] - scores))

    def named(self, scores: Matrix, names: Sequence[str | None]) -> NamedRegions:
        """Gives each place its best name. Scores are blended between patches, which rounds the edges."""
        winners = np.unique(scores.argmax(axis=1))
        blend = _doubling(len(self.grid))
        best = (blend @ scores[:, winners][self.grid].transpose(2, 0, 1) @ blend.T).argmax(axis=0)
        words = list(dict.fromkeys(names[winners[n]] for n in np.unique(best)))
        numbers = [words.index(names[n]) if names[n] in words else 0 for n in winners]
        return NamedRegions(np.array(numbers, np.uint8)[best], tuple(words))


def segment(view: View, encoders: Encoders) -> Segments:
    side = len(view.patches)
    patches, textures = (grid.reshape(side**2, -1) for grid in (view.patches, view.textures))
    places = centres(side).reshape(-1, 2)
    pieces = ward_groups(np.hstack([unit(textures - textures.mean(axis=0)), PLACE_WEIGHT * places]), PIECES)
    members = (pieces == np.arange(pieces.max() + 1)[:, None]).astype(np.float32)
    mean = members / members.sum(axis=1, keepdims=True)
    meanings = encoders.regions(mean @ patches)
    return Segments(
        pieces.reshape(side, side), members.mean(axis=1), mean @ places, mean @ textures, meanings
    )


def centres(side: int) -> Matrix:
    """Of the cells of a square grid, by row and column: down and across, from 0 to 1."""
    return np.asarray((np.indices((side, side)).transpose(1, 2, 0) + 0.5) / side, np.float32)


def ward_groups(points: Matrix, count: int) -> NDArray[np.intp]:
    products = points @ points.T  # many times quicker than scipy's own distances
    lengths = products.diagonal()
    distances = np.sqrt(np.maximum(lengths[:, None] + lengths - 2 * products, 0))
    return np.asarray(fcluster(ward(squareform(distances, checks=False)), count, "maxclust") - 1, np.intp)


def _doubling(side: int) -> Matrix:
    """The matrix of linear interpolation to twice as many cells."""
    between = (np.arange(2 * side, dtype=np.float32) / 2 - 0.25).clip(0, side - 1)
    return np.asarray(np.maximum(1 - np.abs(between[:, None] - np.arange(side)), 0), np.float32)
