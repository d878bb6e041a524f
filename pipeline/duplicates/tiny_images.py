"""A tiny version of an image, stored so that its error is small everywhere.

A lossy image format would hold more pixels, but its local errors are as large as a moved arm.
"""

import struct
import zlib
from itertools import count
from typing import NamedTuple

import numpy as np
from PIL import Image

from pipeline.duplicates.keypoints import shrink

LUMA_PIXELS = 64 * 48
CHROMA_PIXELS = 24 * 18
MIN_STEP = 4  # grey levels
HEADER = struct.Struct("<f5B")  # the aspect ratio, the step, and both planes' rows and columns


class TinyImage(NamedTuple):
    """Holds planes of (channel, row, column), rounded to multiples of `step`."""

    sides: np.ndarray  # the photo's width and height, the longer being 1
    step: int
    luma: np.ndarray
    chroma: np.ndarray


def pack_tiny_image(image: Image.Image, max_bytes: int) -> bytes:
    small = shrink(image, LUMA_PIXELS).convert("YCbCr")
    luma, chroma = np.asarray(small)[..., :1], np.asarray(shrink(small, CHROMA_PIXELS))[..., 1:]

    def pack(step: int) -> bytes:
        planes = (np.rint(plane / step).astype(np.uint8).transpose(2, 0, 1) for plane in (luma, chroma))
        deltas = b"".join(np.diff(plane, prepend=np.uint8(0)).tobytes() for plane in planes)
        deflate = zlib.compressobj(strategy=zlib.Z_RLE)
        header = HEADER.pack(image.width / image.height, step, *luma.shape[:2], *chroma.shape[:2])
        return header + deflate.compress(deltas) + deflate.flush()

    return next(data for data in map(pack, count(MIN_STEP, 2)) if len(data) <= max_bytes)


def unpack_tiny_image(data: bytes) -> TinyImage:
    aspect, step, rows, columns, *chroma_shape = HEADER.unpack_from(data)
    deltas = np.frombuffer(zlib.decompress(data[HEADER.size :]), np.uint8)
    luma, chroma = np.split(deltas, [rows * columns])
    planes = luma.reshape(1, rows, columns), chroma.reshape(2, *chroma_shape)
    sides = np.array([aspect, 1]) / max(aspect, 1)
    return TinyImage(sides, step, *(plane.cumsum(2, dtype=np.uint8) * np.float32(step) for plane in planes))
