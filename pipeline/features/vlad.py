"""A picture as 4,000 numbers: how its RGB-SIFT descriptors differ from their nearest visual words.

The slides give only the total. Here it is 50 words of 80 principal components, with the signed square root
and unit length that are usual for VLAD.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from pipeline.features.extraction import extract
from pipeline.features.sift import rgb_sift

WORDS, COMPONENTS = 50, 80
SAMPLED = 10_000  # descriptors to learn the words from


class SiftVlad:
    def fit(self, paths: Sequence[Path | None]) -> Self:
        pictures = [found for found in extract(rgb_sift, paths) if found is not None]
        self._words = None
        if pictures:
            random, each = np.random.default_rng(0), -(-SAMPLED // len(pictures))
            sample = np.vstack([random.permutation(found)[:each] for found in pictures]).astype(np.float32)
            with np.errstate(invalid="ignore"):  # blank pictures have no variance to explain
                self._axes = PCA(COMPONENTS, svd_solver="covariance_eigh").fit(sample).components_.T
            self._words = MiniBatchKMeans(WORDS, random_state=0).fit(sample @ self._axes).cluster_centers_
        return self

    def transform(self, paths: Sequence[Path | None]) -> NDArray[np.float32]:
        """No picture gives zeros."""
        rows = np.zeros((len(paths), WORDS * COMPONENTS), np.float32)
        if self._words is not None:
            for row, descriptors in zip(rows, extract(rgb_sift, paths), strict=True):
                if descriptors is not None:
                    row[:] = residuals(descriptors @ self._axes, self._words).ravel()
        return np.asarray(normalize(np.sign(rows) * np.sqrt(np.abs(rows))))


def residuals(descriptors: NDArray[np.float32], words: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each word, the summed differences from it of the descriptors that it is nearest to."""
    nearest = ((words**2).sum(axis=1) - 2 * descriptors @ words.T).argmin(axis=1)
    return np.asarray(np.eye(len(words), dtype=np.float32)[nearest].T @ (descriptors - words[nearest]))
