"""Relations between two regions, each a decision stump on one of their differences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from pipeline.annotate.classic.regions import Regions
from pipeline.annotate.classic.tables import Indices, Table
from pipeline.features.regions import (
    COLOUR,
    HEIGHT,
    LIGHTNESS,
    REDNESS,
    SHAPE,
    SIZE,
    TEXTURE,
    YELLOWNESS,
    X,
    Y,
)
from pipeline.features.segments import touching

# Each relation's plain meaning, as a difference and its direction. Learning starts there, and may leave it.
RELATIONS = {
    "above": ("y", -1),
    "below": ("y", 1),
    "left": ("x", -1),
    "right": ("x", 1),
    "beside": ("sideways", 1),
    "on top of": ("resting", 1),
    "behind": ("convexity", -1),
    "in": ("surrounded", 1),
    "near": ("distance", -1),
    "far from": ("distance", 1),
    "larger": ("size", 1),
    "smaller": ("size", -1),
    "taller": ("height", 1),
    "shorter": ("height", -1),
    "brighter": ("lightness", 1),
    "greener": ("redness", -1),
    "bluer": ("yellowness", -1),
    "more textured": ("texture", 1),
    "similar": ("contrast", -1),
}
DIFFERENCES = tuple(dict.fromkeys(difference for difference, _ in RELATIONS.values()))

QUANTILES = np.linspace(0.1, 0.9, 9)  # where a stump may cut
PRIOR_MENTIONS = 4.0
SAMPLED = 500  # photos whose pairs of regions show what is usual


def differences(photo: Regions) -> Table:
    """By subject region, object region and `DIFFERENCES`."""
    looks, touches = photo.looks, touching(photo.mask)
    own = {"x": X, "y": Y, "size": SIZE, "height": HEIGHT, "convexity": SHAPE.stop - 1}
    own |= {"lightness": LIGHTNESS, "redness": REDNESS, "yellowness": YELLOWNESS}
    gaps = looks[:, None] - looks
    found = {name: gaps[..., column] for name, column in own.items()}
    found |= {
        "texture": gaps[..., TEXTURE].mean(axis=2),
        "contrast": np.linalg.norm(gaps[..., COLOUR], axis=2),
        "distance": np.hypot(found["x"], found["y"]),
        "sideways": touches * (np.abs(found["x"]) - np.abs(found["y"])),
        "resting": touches * -found["y"],
        "surrounded": touches * (found["size"] < 0) / np.maximum(touches.sum(axis=1, keepdims=True), 1),
    }
    return np.stack([found[name] for name in DIFFERENCES], axis=2, dtype=np.float32)


class Stumps(NamedTuple):
    """An entry for each relation."""

    cuts: Indices
    passing: Table  # the likelihood ratio of a pair of regions that passes the cut
    failing: Table

    def ratios(self, outcomes: NDArray[np.bool_]) -> Table:
        """By subject region, object region and relation."""
        return np.where(outcomes[..., self.cuts], self.passing, self.failing)


class Cuts:
    """Every cut that a stump may make, and how often pairs of regions pass it."""

    def __init__(self, photos: Sequence[Regions], names: Sequence[str]) -> None:
        pairs = [differences(photo)[~np.eye(len(photo.looks), dtype=bool)] for photo in photos[:SAMPLED]]
        usual = np.vstack([np.zeros((1, len(DIFFERENCES)), np.float32), *pairs])
        self._cuts = np.quantile(usual, QUANTILES, axis=0).astype(np.float32)
        outcomes = self._passed(usual)
        self._usual = outcomes.mean(axis=0).clip(0.01, 0.99)
        self._meanings = np.tile(self._usual, (len(names), 1))
        for meaning, name in zip(self._meanings, names, strict=True):
            if name in RELATIONS:
                difference, direction = RELATIONS[name]
                degrees = direction * usual[:, DIFFERENCES.index(difference)]
                plain = (degrees > np.quantile(degrees, 0.7)) | (degrees == degrees.max())
                meaning[:] = 0.9 * outcomes[plain].mean(axis=0) + 0.1 * self._usual

    def __len__(self) -> int:
        return self._cuts.size

    def outcomes(self, photo: Regions) -> NDArray[np.bool_]:
        """By subject region, object region and cut."""
        return self._passed(differences(photo))

    def stumps(self, passes: Table, mentions: Table) -> Stumps:
        """For each relation, the cut that best tells the pairs it was said of from any pair."""
        rates = (passes + PRIOR_MENTIONS * self._meanings) / (mentions[:, None] + PRIOR_MENTIONS)
        rates = rates.clip(0.01, 0.99)
        best = (rel_entr(rates, self._usual) + rel_entr(1 - rates, 1 - self._usual)).argmax(axis=1)
        rate, usual = rates[np.arange(len(best)), best], self._usual[best]
        return Stumps(best, rate / usual, (1 - rate) / (1 - usual))

    def _passed(self, found: Table) -> NDArray[np.bool_]:
        return (found[..., None, :] > self._cuts).reshape(*found.shape[:-1], len(self))
