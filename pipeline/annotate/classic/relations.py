"""Relations between two regions: a decision stump on one differential feature for each, and their priors."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from pipeline.annotate.classic.arrays import FloatArray, IndexArray
from pipeline.annotate.classic.regions import ImageRegions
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
from pipeline.features.segments import adjacency_matrix

# Each relation's plain meaning is a feature and a direction. Learning starts there, and may move away.
INITIAL_MEANINGS = {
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
DIFFERENTIAL_FEATURES = tuple(dict.fromkeys(feature for feature, _ in INITIAL_MEANINGS.values()))

QUANTILES = np.linspace(0.1, 0.9, 9)  # A stump may split at these quantiles.
PRIOR_MENTIONS = 4.0
MAX_SAMPLE_PHOTOS = 500  # The pairs of regions in this many photos give the base rates.


RelationIds = tuple[int, int, int]  # subject, relation, object


def differential_features(photo: ImageRegions) -> FloatArray:
    """Returns an array by subject region, object region and `DIFFERENTIAL_FEATURES`."""
    appearance, touches = photo.appearance, adjacency_matrix(photo.mask)
    columns = {"x": X, "y": Y, "size": SIZE, "height": HEIGHT, "convexity": SHAPE.stop - 1}
    columns |= {"lightness": LIGHTNESS, "redness": REDNESS, "yellowness": YELLOWNESS}
    gaps = appearance[:, None] - appearance
    features = {name: gaps[..., column] for name, column in columns.items()}
    features |= {
        "texture": gaps[..., TEXTURE].mean(axis=2),
        "contrast": np.linalg.norm(gaps[..., COLOUR], axis=2),
        "distance": np.hypot(features["x"], features["y"]),
        "sideways": touches * (np.abs(features["x"]) - np.abs(features["y"])),
        "resting": touches * -features["y"],
        "surrounded": touches * (features["size"] < 0) / np.maximum(touches.sum(axis=1, keepdims=True), 1),
    }
    return np.stack([features[name] for name in DIFFERENTIAL_FEATURES], axis=2, dtype=np.float32)


class RelationStumps(NamedTuple):
    """The decision stumps. Each field has an entry for each relation."""

    splits: IndexArray
    pass_ratios: FloatArray  # the likelihood ratio of a pair of regions that passes the split
    fail_ratios: FloatArray

    def ratios(self, outcomes: NDArray[np.bool_]) -> FloatArray:
        """Returns likelihood ratios by subject region, object region and relation."""
        return np.where(outcomes[..., self.splits], self.pass_ratios, self.fail_ratios)


class CandidateSplits:
    """Every split that a stump may make, and how often pairs of regions pass it."""

    def __init__(self, photos: Sequence[ImageRegions], names: Sequence[str]) -> None:
        pairs = [
            differential_features(photo)[~np.eye(len(photo.appearance), dtype=bool)]
            for photo in photos[:MAX_SAMPLE_PHOTOS]
        ]
        background = np.vstack([np.zeros((1, len(DIFFERENTIAL_FEATURES)), np.float32), *pairs])
        self._thresholds = np.quantile(background, QUANTILES, axis=0).astype(np.float32)
        outcomes = self._exceeds(background)
        self._base_rates = outcomes.mean(axis=0).clip(0.01, 0.99)
        self._prior_rates = np.tile(self._base_rates, (len(names), 1))
        for prior_rate, name in zip(self._prior_rates, names, strict=True):
            if name in INITIAL_MEANINGS:
                feature, direction = INITIAL_MEANINGS[name]
                degrees = direction * background[:, DIFFERENTIAL_FEATURES.index(feature)]
                typical = (degrees > np.quantile(degrees, 0.7)) | (degrees == degrees.max())
                prior_rate[:] = 0.9 * outcomes[typical].mean(axis=0) + 0.1 * self._base_rates

    def __len__(self) -> int:
        return self._thresholds.size

    def outcomes(self, photo: ImageRegions) -> NDArray[np.bool_]:
        """Returns whether each split is passed, by subject region, object region and split."""
        return self._exceeds(differential_features(photo))

    def fit_stumps(self, n_passes: FloatArray, n_mentions: FloatArray) -> RelationStumps:
        """Picks for each relation the split that best separates the pairs it describes from all pairs."""
        rates = (n_passes + PRIOR_MENTIONS * self._prior_rates) / (n_mentions[:, None] + PRIOR_MENTIONS)
        rates = rates.clip(0.01, 0.99)
        best = (rel_entr(rates, self._base_rates) + rel_entr(1 - rates, 1 - self._base_rates)).argmax(axis=1)
        rate, base_rate = rates[np.arange(len(best)), best], self._base_rates[best]
        return RelationStumps(best, rate / base_rate, (1 - rate) / (1 - base_rate))

    def _exceeds(self, features: FloatArray) -> NDArray[np.bool_]:
        return (features[..., None, :] > self._thresholds).reshape(*features.shape[:-1], len(self))


class RelationPriors:
    """The priors for naming a new photo's regions: which nouns occur together, and in which relations."""

    def __init__(self, labels: FloatArray, relations: Iterable[RelationIds]) -> None:
        co_occurrences = labels.T @ labels
        expected = np.outer(co_occurrences.diagonal(), co_occurrences.diagonal()) / len(labels)
        self._lift = (co_occurrences + 0.5) / (expected + 0.5)
        self._priors: dict[tuple[int, int], dict[int, float]] = {}
        for subject, relation, object_ in relations:
            priors = self._priors.setdefault((subject, object_), defaultdict(float))
            priors[relation] += 1 / (co_occurrences[subject, object_] + 1)

    def edge_potentials(self, nouns: IndexArray, ratios: FloatArray) -> FloatArray:
        """Scores each pair of regions for each pair of nouns, from the relations' likelihood ratios."""
        potentials = np.tile(self._lift[np.ix_(nouns, nouns)], (*ratios.shape[:2], 1, 1))
        for (a, subject), (b, object_) in permutations(enumerate(nouns.tolist()), 2):
            for relation, prior in self._priors.get((subject, object_), {}).items():
                factor = 1 - prior + prior * ratios[..., relation]
                potentials[:, :, a, b] *= factor
                potentials[:, :, b, a] *= factor.T
        return potentials

    def supported_relations(
        self, regions: dict[int, int], ratios: FloatArray, min_probability: float
    ) -> list[RelationIds]:
        """Returns the likely relations that the photo supports. `regions` maps each noun to its region."""
        return [
            (subject, relation, object_)
            for subject, object_ in permutations(sorted(regions), 2)
            for relation, prior in sorted(self._priors.get((subject, object_), {}).items())
            if (ratio := ratios[regions[subject], regions[object_], relation]) > 1
            and prior * ratio / (1 - prior + prior * ratio) >= min_probability
        ]
