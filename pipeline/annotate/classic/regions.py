"""Photos as the classic methods see them: regions, and a vector for each."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from PIL import Image

from pipeline.annotate.classic.tables import Table
from pipeline.encoders import Encoders
from pipeline.features import segments
from pipeline.features.dct import KEPT, WINDOW, dct_windows
from pipeline.features.regions import describe
from pipeline.pictures import open_picture
from pipeline.progress import Progress

Layout = Literal["segments", "grid"]

WORTH_PROCESSES = 200  # photos
MEMORY = 256 << 20  # bytes


class Regions(NamedTuple):
    mask: NDArray[Any]
    vectors: Table  # what words are learned from
    looks: Table  # the columns of `describe`, whatever the vectors are


# Methods are compared, and asked for words and then for regions, on the same photos.
_memory: dict[Hashable, Regions] = {}


def standard_picture(path: Path) -> Image.Image:
    return segments.standard(open_picture(path, 12 * segments.BLOCK))


def colour_and_texture(paths: Sequence[Path], layout: Layout, progress: Progress) -> Iterator[Regions]:
    def compute(missing: list[Path]) -> Iterator[Regions]:
        pool = Parallel(n_jobs=-1 if len(missing) >= WORTH_PROCESSES else 1, return_as="generator")
        for done, regions in enumerate(pool(delayed(_described)(p.absolute(), layout) for p in missing), 1):
            progress("Finding regions", done, len(missing))
            yield regions

    return _remembered(layout, paths, compute)


def dct(paths: Sequence[Path], layout: Layout, progress: Progress) -> Iterator[Regions]:
    """Each region's mean colour, and the mean strength of each other frequency."""
    for path, regions in zip(paths, colour_and_texture(paths, layout, progress), strict=True):
        windows = dct_windows(standard_picture(path), WINDOW)
        strengths = np.where(np.arange(3 * KEPT) % KEPT, np.log1p(np.abs(windows)), windows)
        yield regions._replace(vectors=_pooled(regions.mask, strengths))


def siglip(
    paths: Sequence[Path], layout: Layout, progress: Progress, encoders: Encoders
) -> Iterator[Regions]:
    """The mean of the patch vectors under each region."""

    def compute(missing: list[Path]) -> Iterator[Regions]:
        found = list(colour_and_texture(missing, layout, progress))
        for regions, patches in zip(found, encoders.patches(missing), strict=True):
            yield regions._replace(vectors=_pooled(regions.mask, patches).astype(np.float16))

    return _remembered((layout, encoders), paths, compute)


def _described(path: Path, layout: Layout) -> Regions:
    picture = standard_picture(path)
    mask = segments.grid(picture) if layout == "grid" else segments.segments(picture)
    looks = describe(picture, mask)
    return Regions(mask, looks, looks)


def _pooled(mask: segments.Mask, cells: Table) -> Table:
    """Each region's mean of a coarser grid of vectors."""
    (height, width), (down, across, _) = mask.shape, cells.shape
    under = (np.arange(height) * down // height)[:, None] * across + np.arange(width) * across // width
    overlap = np.zeros((int(mask.max()) + 1, down * across), np.float32)
    np.add.at(overlap, (mask, under), np.float32(1))
    return np.asarray(overlap @ cells.reshape(down * across, -1) / overlap.sum(axis=1, keepdims=True))


def _remembered(
    kind: Hashable, paths: Sequence[Path], compute: Callable[[list[Path]], Iterator[Regions]]
) -> Iterator[Regions]:
    keys = [(kind, path.absolute(), path.stat().st_mtime_ns if path.exists() else None) for path in paths]
    known = [_memory.get(key) for key in keys]
    fresh = compute([path for path, regions in zip(paths, known, strict=True) if regions is None])
    if (held := sum(map(_bytes, list(_memory.values())))) > MEMORY:
        _memory.clear()
        held = 0
    for key, regions in zip(keys, known, strict=True):
        if regions is None:
            regions = next(fresh)
            if held <= MEMORY:
                _memory[key] = regions
                held += _bytes(regions)
        yield regions
    next(fresh, None)  # lets its workers finish


def _bytes(regions: Regions) -> int:
    return regions.mask.nbytes + regions.vectors.nbytes
