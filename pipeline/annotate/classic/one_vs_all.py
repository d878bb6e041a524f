"""The supervised one-versus-all model of Carneiro and Vasconcelos (2005): a binary classifier for each word.

The slides name no classifier or features. These are least-squares SVMs, so one linear solve serves all words.
Their input is the mean of a Gaussian kernel's features over the blocks of a grid. A photo's score is then the
mean of its blocks' scores, which also name the regions.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from pipeline.annotate.classic.arrays import FloatArray
from pipeline.annotate.classic.base import ClassicAnnotator
from pipeline.annotate.classic.gaussians import GaussianKernels
from pipeline.annotate.classic.regions import ImageRegions, RegionLayout
from pipeline.annotate.records import CaptionTerms, NamedRegions

LANDMARKS = 1500
GAMMA = 2.0


@dataclass(eq=False, repr=False)
class OneVsAll(ClassicAnnotator):
    penalty: PositiveFloat = 0.1

    def _layout(self) -> RegionLayout:
        return "grid"

    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        vectors = [photo.vectors for photo in photos]
        blocks = np.vstack(vectors)
        basis = Nystroem(gamma=GAMMA, n_components=min(LANDMARKS, len(blocks)), random_state=0).fit(blocks)
        self._kernels = GaussianKernels([basis.components_], (2 * GAMMA) ** -0.5)
        means = self._map_with_progress(
            lambda rows: self._kernel_features(rows).mean(axis=0), vectors, len(labels), "Learning words"
        )
        ridge = Ridge(self.penalty).fit(np.array(means) @ basis.normalization_.T, labels)
        self._weights = basis.normalization_.T @ ridge.coef_.reshape(labels.shape[1], -1).T
        self._biases = ridge.intercept_

    def _kernel_features(self, vectors: FloatArray) -> FloatArray:
        return np.asarray(np.exp(self._kernels.log_kernels(vectors)[..., 0]))

    def _block_scores(self, photo: ImageRegions) -> FloatArray:
        return np.asarray(self._kernel_features(photo.vectors) @ self._weights + self._biases)

    def _word_scores(self, photo: ImageRegions) -> FloatArray:
        return np.asarray(self._block_scores(photo).mean(axis=0))

    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions:
        scores = self._block_scores(photo)
        return self._name_by_best_score(photo, scores + scores.mean(axis=0))
