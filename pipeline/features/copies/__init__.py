"""Recognizing one photo after publishers have resized, cropped and re-encoded it.

Landmarks find the candidates and say how two pictures would overlap; their sketches, laid over each
other, decide. docs/photo-copies.md has the method and its measurements.
"""

import hashlib
from dataclasses import dataclass

import numpy as np
from PIL import Image

from pipeline.features.copies.landmarks import LANDMARK, find_landmarks, index_keys, match_landmarks
from pipeline.features.copies.overlay import difference
from pipeline.features.copies.sketches import pack_sketch, unpack_sketch

MAX_BYTES = 2048


@dataclass(frozen=True)
class Fingerprint:
    keys: tuple[int, ...]
    """To index: copies share some, strangers rarely any."""
    data: bytes
    """To keep for `is_copy`."""


def fingerprint(image: Image.Image) -> Fingerprint:
    image = image.convert("RGB")
    landmarks = find_landmarks(image)
    head = bytes([len(landmarks)]) + landmarks.tobytes()
    data = head + pack_sketch(image, MAX_BYTES - len(head))
    # A featureless picture has no landmarks, but must still find its exact duplicates.
    digest = int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)
    return Fingerprint((*index_keys(landmarks), digest), data)


def is_copy(data: bytes, other: bytes) -> bool:
    """Whether two fingerprints show the same frame. In doubt, they do not."""
    if data == other:
        return True
    (landmarks, sketch), (other_landmarks, other_sketch) = map(_unpack, sorted((data, other)))
    match = match_landmarks(landmarks, other_landmarks)
    if match is None:
        return False
    return difference(unpack_sketch(sketch), unpack_sketch(other_sketch), match) < 1


def _unpack(data: bytes) -> tuple[np.ndarray, bytes]:
    landmarks = np.frombuffer(data, LANDMARK, count=data[0], offset=1)
    return landmarks, data[1 + landmarks.nbytes :]
