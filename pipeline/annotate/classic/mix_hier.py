"""Carneiro and Vasconcelos (2005), "Formulating semantic image annotation as a supervised learning problem".

Each photo is a Gaussian mixture of its DCT windows, and hierarchical EM (Vasconcelos, 2001) reduces the
mixtures of a word's photos to one. In its E step each of a photo's components stands for `VIRTUAL` windows,
and is shared among the word's components by its expected log density under them. Covariances are diagonal.

Three things are not in the slides. Each DCT frequency counts for less than a mean colour does. A little of
each word's density is the whole vocabulary's, so that one strange window cannot rule a rare word out. And a
photo counts as `evidence` independent windows. A window is named by the best of its photo's five words, after
smoothing over its neighbours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.ndimage import gaussian_filter
from sklearn.cluster import kmeans_plusplus

from pipeline.annotate.classic.em import climb
from pipeline.annotate.classic.gaussians import Gaussians, moments
from pipeline.annotate.classic.method import Method
from pipeline.annotate.classic.regions import Regions, standard_picture
from pipeline.annotate.classic.scaling import Kind
from pipeline.annotate.classic.tables import Table, from_logs, shares
from pipeline.annotate.records import NamedRegions, Wording
from pipeline.features.dct import KEPT, dct_windows

STEP = 4  # pixels between windows
ROUNDS = 10
VIRTUAL = 5
LEAST_VARIANCE = {"classic": 1e-4, "siglip": 2e-3}
POWERS: dict[str, Table | float] = {
    "classic": np.tile(np.array([1] + [0.3] * (KEPT - 1), np.float32), 3),
    "siglip": 0.3,
}
BACKGROUND = 0.03
MOST_WINDOWS = 400  # of a photo to annotate
NAMES = 5

Mixture = tuple[Table, Gaussians]


@dataclass(eq=False, repr=False)
class MixHier(Method):
    photo_components: Annotated[int, Field(ge=1, le=64)] = 8
    word_components: Annotated[int, Field(ge=1, le=256)] = 64
    evidence: Annotated[PositiveFloat, Field(le=1000)] = 8

    def _kind(self) -> Kind:
        return "siglip" if self.features == "siglip" else "dct"

    def _read(self, paths: Sequence[Path]) -> Iterator[Regions]:
        windows = (dct_windows(standard_picture(path), STEP) for path in paths)
        for cells in self.encoders.patches(paths) if self.features == "siglip" else windows:
            rows = cells.reshape(-1, cells.shape[2])
            yield Regions(np.arange(len(rows)).reshape(cells.shape[:2]), rows, rows)

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        floor, powers = LEAST_VARIANCE[self.features], POWERS[self.features]

        def of_photo(photo: Regions) -> Mixture:
            evenly = np.ones(len(photo.vectors), np.float32)
            return reduce(moments(photo.vectors), evenly, self.photo_components, floor, powers)[0]

        def of_word(column: Table) -> tuple[Mixture, list[float]]:
            parts = [mixtures[n] for n in np.flatnonzero(column)]
            weights = np.concatenate([weights for weights, _ in parts])
            return reduce(
                np.vstack([moments(*part) for _, part in parts]),
                weights,
                self.word_components,
                floor,
                VIRTUAL * powers,
            )

        mixtures = self._each(of_photo, photos, len(said), "Modelling photos")
        words = self._each(of_word, said.T, said.shape[1], "Learning words")
        self.likelihoods_ = [history for _, history in words]
        self._coefficients = np.stack([_coefficients(mixture, powers) for mixture, _ in words], axis=2)
        self._log_priors = np.log(shares(said.sum(axis=0)))

    def _log_densities(self, photo: Regions) -> Table:
        """By row, column and word."""
        stride = int(np.ceil(np.sqrt(photo.mask.size / MOST_WINDOWS)))
        windows = moments(photo.vectors[photo.mask[::stride, ::stride]])
        terms, *shape = self._coefficients.shape
        flat = self._coefficients.reshape(terms, -1)
        bands = (band.reshape(-1, terms) for band in np.array_split(windows, 4))  # to stay in the CPU's cache
        logs = np.vstack([from_logs((band @ flat).reshape(len(band), *shape), axis=1)[1] for band in bands])
        background = from_logs(logs + self._log_priors)[1][:, None] + np.log(BACKGROUND)
        return np.asarray(np.logaddexp(logs, background).reshape(*windows.shape[:2], -1))

    def _posterior(self, densities: Table) -> Table:
        return from_logs(self.evidence * densities.mean(axis=(0, 1)) + self._log_priors)[0]

    def _word_scores(self, photo: Regions) -> Table:
        return self._posterior(self._log_densities(photo))

    def _named(self, photo: Regions) -> NamedRegions:
        densities = self._log_densities(photo)
        best = np.argsort(-self._posterior(densities), kind="stable")[:NAMES]
        chances = from_logs(densities[..., best] + self._log_priors[best])[0]
        winners = best[gaussian_filter(chances, 1.5, axes=(0, 1)).argmax(axis=2)]
        names, mask = np.unique(winners, return_inverse=True)
        return NamedRegions(mask.astype(np.uint8), tuple(self.words_[names].tolist()))


def reduce(
    parts: Table, weights: Table, count: int, least_variance: float, powers: Table | float
) -> tuple[Mixture, list[float]]:
    """A mixture fitted to the `moments` of Gaussians, and EM's log-likelihoods. Of points, it is plain EM."""

    def estimate(responsibilities: Table) -> Mixture:
        sums = (responsibilities * weights) @ parts
        return shares(sums[:, 0]), Gaussians.estimate(sums, least_variance)

    def step(mixture: Mixture) -> tuple[float, Mixture]:
        logs = mixture[1].coefficients(powers).T @ parts.T + np.log(mixture[0])[:, None]
        responsibilities, likelihoods = from_logs(logs, axis=0)
        return float(likelihoods @ weights), estimate(responsibilities)

    means = np.hsplit(parts[:, 1:], 2)[0]
    seeds = kmeans_plusplus(means, min(count, len(means)), sample_weight=weights, random_state=0)[0]
    nearest = ((seeds**2).sum(axis=1) - 2 * means @ seeds.T).argmin(axis=1)
    return climb(estimate(np.eye(count, dtype=np.float32)[:, nearest]), step, ROUNDS)


def _coefficients(mixture: Mixture, powers: Table | float) -> Table:
    weights, gaussians = mixture
    coefficients = gaussians.coefficients(powers)
    coefficients[0] += np.where(weights > 1e-9, np.log(weights), -1e9)
    return coefficients
