"""Recognizes one photo after publishers have resized, cropped and re-encoded it.

Keypoints find the candidates and estimate how two images overlap. Tiny versions of the images are then
aligned and compared, which decides.
"""

import hashlib
from dataclasses import dataclass

import numpy as np
from PIL import Image

from pipeline.duplicates.comparison import max_local_difference
from pipeline.duplicates.keypoints import KEYPOINT, find_keypoints, index_keys, match_keypoints
from pipeline.duplicates.tiny_images import pack_tiny_image, unpack_tiny_image

MAX_BYTES = 2048


@dataclass(frozen=True)
class Fingerprint:
    keys: tuple[int, ...]
    """The keys to index. Duplicates share some, and unrelated images rarely share any."""
    data: bytes
    """The bytes to store for `is_duplicate`."""


def fingerprint(image: Image.Image) -> Fingerprint:
    image = image.convert("RGB")
    keypoints = find_keypoints(image)
    header = bytes([len(keypoints)]) + keypoints.tobytes()
    data = header + pack_tiny_image(image, MAX_BYTES - len(header))
    # A featureless image has no keypoints, but must still find its exact duplicates.
    digest = int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)
    return Fingerprint((*index_keys(keypoints), digest), data)


def is_duplicate(data: bytes, other: bytes) -> bool:
    """Returns whether two fingerprints show the same frame. A doubtful case counts as different."""
    if data == other:
        return True
    (keypoints, tiny), (other_keypoints, other_tiny) = map(_unpack, sorted((data, other)))
    match = match_keypoints(keypoints, other_keypoints)
    if match is None:
        return False
    return max_local_difference(unpack_tiny_image(tiny), unpack_tiny_image(other_tiny), match) < 1


def _unpack(data: bytes) -> tuple[np.ndarray, bytes]:
    keypoints = np.frombuffer(data, KEYPOINT, count=data[0], offset=1)
    return keypoints, data[1 + keypoints.nbytes :]
