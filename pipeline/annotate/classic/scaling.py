"""Brings region vectors to a common scale: centred, with variances that sum to 1."""

from typing import Literal

import numpy as np

from pipeline.annotate.classic.tables import Table
from pipeline.features import regions
from pipeline.features.dct import KEPT

Kind = Literal["colour-texture", "dct", "siglip"]

COMPONENTS = 64  # of SigLIP's vectors

# Texture has the most columns, and they say much the same, so each counts for less than a colour does.
_COLOUR_TEXTURE = np.ones(regions.COLUMNS)
_COLOUR_TEXTURE[regions.PLACE] = 0.5
_COLOUR_TEXTURE[regions.COLOUR_SPREAD] = 0.7
_COLOUR_TEXTURE[regions.TEXTURE] = 0.7
_COLOUR_TEXTURE[regions.TEXTURE_SPREAD] = 0.3
_COLOUR_TEXTURE[regions.SHAPE] = 0.3
EMPHASIS = {"colour-texture": _COLOUR_TEXTURE, "dct": np.where(np.arange(3 * KEPT) % KEPT, 0.4, 1)}


class Scaling:
    def __init__(self, sample: Table, kind: Kind) -> None:
        self._centre = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
        centred = sample - self._centre
        if kind == "siglip":
            variances, axes = (part[..., -COMPONENTS:] for part in np.linalg.eigh(centred.T @ centred))
            axes = axes / np.maximum(variances, 1e-4 * variances[-1] + 1e-6) ** 0.25  # half whitened
        else:
            spreads = centred.std(axis=0)
            axes = np.diag(EMPHASIS[kind] / np.where(spreads > 1e-3, spreads, np.inf))
        total = (centred @ axes).var(axis=0).sum()
        self._axes = (axes / np.sqrt(total if total > 1e-6 else 1)).astype(np.float32)

    def __call__(self, vectors: Table) -> Table:
        return np.asarray((vectors - self._centre) @ self._axes)
