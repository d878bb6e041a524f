"""Computes a feature of many images on all cores, and caches the results."""

import logging
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from PIL import Image

from pipeline.errors import UnusableInputError
from pipeline.images import open_image

SIDE = 128  # pixels; enough for colour and coarse texture
CACHE_SIZE = 12_000

Feature = Callable[[Image.Image], NDArray[np.uint8]]

logger = logging.getLogger(__name__)


def extract_features(feature: Feature, paths: Sequence[Path | None]) -> list[NDArray[np.uint8] | None]:
    """Returns the feature of each image, scaled to a square, or None for a missing or damaged image."""
    distinct = list(dict.fromkeys(filter(None, paths)))
    results = Parallel(n_jobs=-1, prefer="threads")(
        delayed(_extract_from_file)(feature, path) for path in distinct
    )
    return list(map(dict(zip(distinct, results, strict=True)).get, paths))  # type: ignore[arg-type]


def _extract_from_file(feature: Feature, path: Path) -> NDArray[np.uint8] | None:
    return _extract_cached(feature, path, path.stat().st_mtime_ns if path.exists() else None)


@lru_cache(maxsize=CACHE_SIZE)
def _extract_cached(feature: Feature, path: Path, modified: int | None) -> NDArray[np.uint8] | None:
    try:
        image = open_image(path, SIDE)
    except UnusableInputError as error:
        logger.warning("%s It is skipped.", error)
        return None
    return feature(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
