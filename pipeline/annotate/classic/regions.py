"""The input of the classic methods: a photo's regions, and a feature vector for each."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from PIL import Image

from pipeline.annotate.classic.arrays import FloatArray
from pipeline.encoders import Encoders
from pipeline.features import segments
from pipeline.features.dct import COEFFICIENTS_PER_CHANNEL, WINDOW, dct_windows
from pipeline.features.regions import describe_regions
from pipeline.images import open_image
from pipeline.progress import Progress

RegionLayout = Literal["segments", "grid"]

MIN_PHOTOS_FOR_PROCESSES = 200
MAX_CACHE_BYTES = 256 << 20


class ImageRegions(NamedTuple):
    mask: NDArray[Any]
    vectors: FloatArray  # Words are learned from these.
    appearance: FloatArray  # These are the colour, texture and shape features, whatever `vectors` holds.


# The same photos are read again for each method compared, and for words and then for regions.
_cache: dict[Hashable, ImageRegions] = {}


def open_standard_image(path: Path) -> Image.Image:
    return segments.resize_to_standard(open_image(path, 12 * segments.BLOCK))


def colour_texture_features(
    paths: Sequence[Path], layout: RegionLayout, progress: Progress
) -> Iterator[ImageRegions]:
    def compute(missing: list[Path]) -> Iterator[ImageRegions]:
        pool = Parallel(n_jobs=-1 if len(missing) >= MIN_PHOTOS_FOR_PROCESSES else 1, return_as="generator")
        jobs = (delayed(_extract_regions)(path.absolute(), layout) for path in missing)
        for done, regions in enumerate(pool(jobs), 1):
            progress("Finding regions", done, len(missing))
            yield regions

    return _cached(layout, paths, compute)


def dct_features(paths: Sequence[Path], layout: RegionLayout, progress: Progress) -> Iterator[ImageRegions]:
    """Describes each region by its mean colour, and the mean magnitude of each other frequency."""
    for path, regions in zip(paths, colour_texture_features(paths, layout, progress), strict=True):
        windows = dct_windows(open_standard_image(path), WINDOW)
        magnitudes = np.where(
            np.arange(3 * COEFFICIENTS_PER_CHANNEL) % COEFFICIENTS_PER_CHANNEL,
            np.log1p(np.abs(windows)),
            windows,
        )
        yield regions._replace(vectors=_mean_pool(regions.mask, magnitudes))


def siglip_features(
    paths: Sequence[Path], layout: RegionLayout, progress: Progress, encoders: Encoders
) -> Iterator[ImageRegions]:
    """Describes each region by the mean of the patch vectors under it."""

    def compute(missing: list[Path]) -> Iterator[ImageRegions]:
        found = list(colour_texture_features(missing, layout, progress))
        for regions, patches in zip(found, encoders.patches(missing), strict=True):
            yield regions._replace(vectors=_mean_pool(regions.mask, patches).astype(np.float16))

    return _cached((layout, encoders), paths, compute)


def _extract_regions(path: Path, layout: RegionLayout) -> ImageRegions:
    image = open_standard_image(path)
    mask = segments.grid_mask(image) if layout == "grid" else segments.segment_image(image)
    appearance = describe_regions(image, mask)
    return ImageRegions(mask, appearance, appearance)


def _mean_pool(mask: segments.Mask, cells: FloatArray) -> FloatArray:
    """Averages a coarser grid of vectors over each region."""
    (height, width), (rows, columns, _) = mask.shape, cells.shape
    cell_ids = (np.arange(height) * rows // height)[:, None] * columns + np.arange(width) * columns // width
    overlap = np.zeros((int(mask.max()) + 1, rows * columns), np.float32)
    np.add.at(overlap, (mask, cell_ids), np.float32(1))
    return np.asarray(overlap @ cells.reshape(rows * columns, -1) / overlap.sum(axis=1, keepdims=True))


def _cached(
    kind: Hashable, paths: Sequence[Path], compute: Callable[[list[Path]], Iterator[ImageRegions]]
) -> Iterator[ImageRegions]:
    keys = [(kind, path.absolute(), path.stat().st_mtime_ns if path.exists() else None) for path in paths]
    cached = [_cache.get(key) for key in keys]
    computed = compute([path for path, regions in zip(paths, cached, strict=True) if regions is None])
    if (size := sum(map(_size_in_bytes, list(_cache.values())))) > MAX_CACHE_BYTES:
        _cache.clear()
        size = 0
    for key, regions in zip(keys, cached, strict=True):
        if regions is None:
            regions = next(computed)
            if size <= MAX_CACHE_BYTES:
                _cache[key] = regions
                size += _size_in_bytes(regions)
        yield regions
    next(computed, None)  # This lets the generator's workers finish.


def _size_in_bytes(regions: ImageRegions) -> int:
    return regions.mask.nbytes + regions.vectors.nbytes
