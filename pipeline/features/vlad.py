"""Describes an image in 4,000 numbers: how its RGB-SIFT descriptors differ from the nearest visual words.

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

from pipeline.features.extraction import extract_features
from pipeline.features.sift import rgb_sift

WORDS, COMPONENTS = 50, 80
SAMPLE_SIZE = 10_000  # descriptors to learn the words from


class SiftVlad:
    def fit(self, paths: Sequence[Path | None]) -> Self:
        images = [rows for rows in extract_features(rgb_sift, paths) if rows is not None]
        self._words = None
        if images:
            rng, per_image = np.random.default_rng(0), -(-SAMPLE_SIZE // len(images))
            sample = np.vstack([rng.permutation(rows)[:per_image] for rows in images]).astype(np.float32)
            with np.errstate(invalid="ignore"):  # blank images have no variance to explain
                self._axes = PCA(COMPONENTS, svd_solver="covariance_eigh").fit(sample).components_.T
            self._words = MiniBatchKMeans(WORDS, random_state=0).fit(sample @ self._axes).cluster_centers_
        return self

    def transform(self, paths: Sequence[Path | None]) -> NDArray[np.float32]:
        # A missing image gives a row of zeros.
        rows = np.zeros((len(paths), WORDS * COMPONENTS), np.float32)
        if self._words is not None:
            for row, descriptors in zip(rows, extract_features(rgb_sift, paths), strict=True):
                if descriptors is not None:
                    row[:] = residuals(descriptors @ self._axes, self._words).ravel()
        return np.asarray(normalize(np.sign(rows) * np.sqrt(np.abs(rows))))


def residuals(descriptors: NDArray[np.float32], words: NDArray[np.float32]) -> NDArray[np.float32]:
    """Returns, for each word, the summed differences between it and the descriptors nearest to it."""
    nearest = ((words**2).sum(axis=1) - 2 * descriptors @ words.T).argmin(axis=1)
    return np.asarray(np.eye(len(words), dtype=np.float32)[nearest].T @ (descriptors - words[nearest]))
