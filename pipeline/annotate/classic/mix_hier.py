"""Carneiro and Vasconcelos (2005), "Formulating semantic image annotation as a supervised learning problem".

Each photo is a Gaussian mixture of its DCT windows, and hierarchical EM (Vasconcelos, 2001) reduces the
mixtures of a word's photos to one. In its E step each of a photo's components stands for `VIRTUAL_SAMPLES`
windows, and is shared among the word's components by its expected log density under them. Covariances are
diagonal.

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

from pipeline.annotate.classic.arrays import FloatArray, normalize, normalize_logs
from pipeline.annotate.classic.base import ClassicAnnotator
from pipeline.annotate.classic.em import run_em
from pipeline.annotate.classic.gaussians import Gaussians, moments
from pipeline.annotate.classic.regions import ImageRegions, open_standard_image
from pipeline.annotate.classic.scaling import FeatureKind
from pipeline.annotate.records import CaptionTerms, NamedRegions
from pipeline.features.dct import COEFFICIENTS_PER_CHANNEL, dct_windows

WINDOW_STEP = 4  # pixels between windows
ROUNDS = 10
VIRTUAL_SAMPLES = 5
MIN_VARIANCE = {"classic": 1e-4, "siglip": 2e-3}
DENSITY_POWERS: dict[str, FloatArray | float] = {
    "classic": np.tile(np.array([1] + [0.3] * (COEFFICIENTS_PER_CHANNEL - 1), np.float32), 3),
    "siglip": 0.3,
}
BACKGROUND_WEIGHT = 0.03
MAX_WINDOWS = 400  # for each photo that is annotated
MAX_REGION_NAMES = 5

Mixture = tuple[FloatArray, Gaussians]


@dataclass(eq=False, repr=False)
class MixHier(ClassicAnnotator):
    photo_components: Annotated[int, Field(ge=1, le=64)] = 8
    word_components: Annotated[int, Field(ge=1, le=256)] = 64
    evidence: Annotated[PositiveFloat, Field(le=1000)] = 8

    def _feature_kind(self) -> FeatureKind:
        return "siglip" if self.features == "siglip" else "dct"

    def _extract_features(self, paths: Sequence[Path]) -> Iterator[ImageRegions]:
        windows = (dct_windows(open_standard_image(path), WINDOW_STEP) for path in paths)
        for cells in self.encoders.patches(paths) if self.features == "siglip" else windows:
            rows = cells.reshape(-1, cells.shape[2])
            yield ImageRegions(np.arange(len(rows)).reshape(cells.shape[:2]), rows, rows)

    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        min_variance, powers = MIN_VARIANCE[self.features], DENSITY_POWERS[self.features]

        def fit_photo(photo: ImageRegions) -> Mixture:
            weights = np.ones(len(photo.vectors), np.float32)
            mixture, _ = fit_mixture(
                moments(photo.vectors), weights, self.photo_components, min_variance, powers
            )
            return mixture

        def fit_word(column: FloatArray) -> tuple[Mixture, list[float]]:
            parts = [mixtures[n] for n in np.flatnonzero(column)]
            weights = np.concatenate([weights for weights, _ in parts])
            return fit_mixture(
                np.vstack([moments(*part) for _, part in parts]),
                weights,
                self.word_components,
                min_variance,
                VIRTUAL_SAMPLES * powers,
            )

        mixtures = self._map_with_progress(fit_photo, photos, len(labels), "Modelling photos")
        words = self._map_with_progress(fit_word, labels.T, labels.shape[1], "Learning words")
        self.log_likelihoods_ = [history for _, history in words]
        self._coefficients = np.stack([_coefficients(mixture, powers) for mixture, _ in words], axis=2)
        self._log_priors = np.log(normalize(labels.sum(axis=0)))

    def _log_densities(self, photo: ImageRegions) -> FloatArray:
        """Returns each window's log density, by row, column and word."""
        stride = int(np.ceil(np.sqrt(photo.mask.size / MAX_WINDOWS)))
        windows = moments(photo.vectors[photo.mask[::stride, ::stride]])
        terms, *shape = self._coefficients.shape
        flat = self._coefficients.reshape(terms, -1)
        # Working in bands keeps the arrays in the CPU's cache.
        bands = (band.reshape(-1, terms) for band in np.array_split(windows, 4))
        logs = np.vstack(
            [normalize_logs((band @ flat).reshape(len(band), *shape), axis=1)[1] for band in bands]
        )
        background = normalize_logs(logs + self._log_priors)[1][:, None] + np.log(BACKGROUND_WEIGHT)
        return np.asarray(np.logaddexp(logs, background).reshape(*windows.shape[:2], -1))

    def _posterior(self, densities: FloatArray) -> FloatArray:
        return normalize_logs(self.evidence * densities.mean(axis=(0, 1)) + self._log_priors)[0]

    def _word_scores(self, photo: ImageRegions) -> FloatArray:
        return self._posterior(self._log_densities(photo))

    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions:
        densities = self._log_densities(photo)
        best = np.argsort(-self._posterior(densities), kind="stable")[:MAX_REGION_NAMES]
        probabilities = normalize_logs(densities[..., best] + self._log_priors[best])[0]
        winners = best[gaussian_filter(probabilities, 1.5, axes=(0, 1)).argmax(axis=2)]
        names, mask = np.unique(winners, return_inverse=True)
        return NamedRegions(mask.astype(np.uint8), tuple(self.words_[names].tolist()))


def fit_mixture(
    parts: FloatArray, weights: FloatArray, n_components: int, min_variance: float, powers: FloatArray | float
) -> tuple[Mixture, list[float]]:
    """Fits a mixture to the `moments` of Gaussians, and returns it with EM's log-likelihoods.

    Given the moments of points, this is plain EM.
    """

    def estimate(responsibilities: FloatArray) -> Mixture:
        sums = (responsibilities * weights) @ parts
        return normalize(sums[:, 0]), Gaussians.estimate(sums, min_variance)

    def step(mixture: Mixture) -> tuple[float, Mixture]:
        logs = mixture[1].coefficients(powers).T @ parts.T + np.log(mixture[0])[:, None]
        responsibilities, likelihoods = normalize_logs(logs, axis=0)
        return float(likelihoods @ weights), estimate(responsibilities)

    means = np.hsplit(parts[:, 1:], 2)[0]
    seeds = kmeans_plusplus(means, min(n_components, len(means)), sample_weight=weights, random_state=0)[0]
    nearest = ((seeds**2).sum(axis=1) - 2 * means @ seeds.T).argmin(axis=1)
    return run_em(estimate(np.eye(n_components, dtype=np.float32)[:, nearest]), step, ROUNDS)


def _coefficients(mixture: Mixture, powers: FloatArray | float) -> FloatArray:
    weights, gaussians = mixture
    coefficients = gaussians.coefficients(powers)
    coefficients[0] += np.where(weights > 1e-9, np.log(weights), -1e9)
    return coefficients
