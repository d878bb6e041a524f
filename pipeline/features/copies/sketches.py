"""A tiny picture of a photo, stored so that its error is small everywhere.

A lossy image format would hold more pixels, but its local errors are as large as a moved arm.
"""

import zlib
from itertools import count
from typing import NamedTuple

import numpy as np
from PIL import Image

from pipeline.features.copies.landmarks import shrink

LUMA_PIXELS = 64 * 48
CHROMA_PIXELS = 24 * 18
FINEST_STEP = 4  # grey levels


class Sketch(NamedTuple):
    """Planes of (channel, row, column)."""

    luma: np.ndarray
    chroma: np.ndarray


def pack_sketch(image: Image.Image, max_bytes: int) -> bytes:
    small = shrink(image, LUMA_PIXELS).convert("YCbCr")
    luma, chroma = np.asarray(small)[..., :1], np.asarray(shrink(small, CHROMA_PIXELS))[..., 1:]

    def packed(step: int) -> bytes:
        planes = (np.rint(plane / step).astype(np.uint8).transpose(2, 0, 1) for plane in (luma, chroma))
        changes = b"".join(np.diff(plane, prepend=np.uint8(0)).tobytes() for plane in planes)
        deflate = zlib.compressobj(strategy=zlib.Z_RLE)
        return bytes([step, *luma.shape[:2], *chroma.shape[:2]]) + deflate.compress(changes) + deflate.flush()

    return next(data for data in map(packed, count(FINEST_STEP, 2)) if len(data) <= max_bytes)


def unpack_sketch(data: bytes) -> Sketch:
    step, rows, columns = data[:3]
    luma, chroma = np.split(np.frombuffer(zlib.decompress(data[5:]), np.uint8), [rows * columns])
    planes = luma.reshape(1, rows, columns), chroma.reshape(2, *data[3:5])
    return Sketch(*(plane.cumsum(2, dtype=np.uint8) * np.float32(step) for plane in planes))
