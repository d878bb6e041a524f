"""Brings region vectors to a common scale: centred, with variances that sum to 1."""

from typing import Literal

import numpy as np

from pipeline.annotate.classic.arrays import FloatArray
from pipeline.features import regions
from pipeline.features.dct import COEFFICIENTS_PER_CHANNEL

FeatureKind = Literal["colour-texture", "dct", "siglip"]

SIGLIP_COMPONENTS = 64

# Texture has the most columns, and they are highly correlated, so each weighs less than a colour does.
_COLOUR_TEXTURE = np.ones(regions.COLUMNS)
_COLOUR_TEXTURE[regions.POSITION] = 0.5
_COLOUR_TEXTURE[regions.COLOUR_SPREAD] = 0.7
_COLOUR_TEXTURE[regions.TEXTURE] = 0.7
_COLOUR_TEXTURE[regions.TEXTURE_SPREAD] = 0.3
_COLOUR_TEXTURE[regions.SHAPE] = 0.3
FEATURE_WEIGHTS = {
    "colour-texture": _COLOUR_TEXTURE,
    "dct": np.where(np.arange(3 * COEFFICIENTS_PER_CHANNEL) % COEFFICIENTS_PER_CHANNEL, 0.4, 1),
}


class FeatureScaler:
    def __init__(self, sample: FloatArray, kind: FeatureKind) -> None:
        self._mean = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
        centred = sample - self._mean
        if kind == "siglip":
            variances, axes = (part[..., -SIGLIP_COMPONENTS:] for part in np.linalg.eigh(centred.T @ centred))
            axes = axes / np.maximum(variances, 1e-4 * variances[-1] + 1e-6) ** 0.25  # half whitened
        else:
            stds = centred.std(axis=0)
            axes = np.diag(FEATURE_WEIGHTS[kind] / np.where(stds > 1e-3, stds, np.inf))
        total = (centred @ axes).var(axis=0).sum()
        self._axes = (axes / np.sqrt(total if total > 1e-6 else 1)).astype(np.float32)

    def transform(self, vectors: FloatArray) -> FloatArray:
        return np.asarray((vectors - self._mean) @ self._axes)
