"""The supervised one-versus-all model of Carneiro and Vasconcelos (2005): a binary classifier for each word.

The slides name no classifier or features. These are least-squares SVMs, which all words can share one solve
of, on the mean of a Gaussian kernel's features over the blocks of a grid. A photo's score is then the mean of
its blocks' scores, and those name the regions.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from pipeline.annotate.classic.kernels import Kernels
from pipeline.annotate.classic.method import Method
from pipeline.annotate.classic.regions import Layout, Regions
from pipeline.annotate.classic.tables import Table
from pipeline.annotate.records import NamedRegions, Wording

LANDMARKS = 1500
GAMMA = 2.0


@dataclass(eq=False, repr=False)
class OneVsAll(Method):
    penalty: PositiveFloat = 0.1

    def _layout(self) -> Layout:
        return "grid"

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        vectors = [photo.vectors for photo in photos]
        blocks = np.vstack(vectors)
        basis = Nystroem(gamma=GAMMA, n_components=min(LANDMARKS, len(blocks)), random_state=0).fit(blocks)
        self._kernels = Kernels([basis.components_], (2 * GAMMA) ** -0.5)
        means = self._each(
            lambda rows: self._likeness(rows).mean(axis=0), vectors, len(said), "Learning words"
        )
        ridge = Ridge(self.penalty).fit(np.array(means) @ basis.normalization_.T, said)
        self._weights = basis.normalization_.T @ ridge.coef_.reshape(said.shape[1], -1).T
        self._biases = ridge.intercept_

    def _likeness(self, vectors: Table) -> Table:
        return np.asarray(np.exp(self._kernels.logs(vectors)[..., 0]))

    def _block_scores(self, photo: Regions) -> Table:
        return np.asarray(self._likeness(photo.vectors) @ self._weights + self._biases)

    def _word_scores(self, photo: Regions) -> Table:
        return np.asarray(self._block_scores(photo).mean(axis=0))

    def _named(self, photo: Regions) -> NamedRegions:
        scores = self._block_scores(photo)
        return self._best_names(photo, scores + scores.mean(axis=0))
