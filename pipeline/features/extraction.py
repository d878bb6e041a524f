"""Computes a feature of many pictures on all cores, and of no picture twice."""

import logging
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from PIL import Image

from pipeline.errors import UnusableInputError
from pipeline.pictures import open_picture

SIDE = 128  # pixels; enough for colour and coarse texture
REMEMBERED = 12_000

Feature = Callable[[Image.Image], NDArray[np.uint8]]

logger = logging.getLogger(__name__)


def extract(feature: Feature, paths: Sequence[Path | None]) -> list[NDArray[np.uint8] | None]:
    """The feature of each picture, scaled to a square. None stands for no picture, or a damaged one."""
    distinct = list(dict.fromkeys(filter(None, paths)))
    found = Parallel(n_jobs=-1, prefer="threads")(delayed(_of_file)(feature, path) for path in distinct)
    return list(map(dict(zip(distinct, found, strict=True)).get, paths))  # type: ignore[arg-type]


def _of_file(feature: Feature, path: Path) -> NDArray[np.uint8] | None:
    return _of_version(feature, path, path.stat().st_mtime_ns if path.exists() else None)


@lru_cache(maxsize=REMEMBERED)
def _of_version(feature: Feature, path: Path, modified: int | None) -> NDArray[np.uint8] | None:
    try:
        picture = open_picture(path, SIDE)
    except UnusableInputError as error:
        logger.warning("%s It is passed over.", error)
        return None
    return feature(picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
