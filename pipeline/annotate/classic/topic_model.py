"""The base of `aspect` and `mom-lda`: a photo is in a cluster, whose nodes emit its words and regions."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt
from scipy.sparse import csr_array
from sklearn import preprocessing

from pipeline.annotate.classic.arrays import FloatArray, IndexArray, normalize, normalize_logs
from pipeline.annotate.classic.base import ClassicAnnotator, parallel_map
from pipeline.annotate.classic.blobs import BlobQuantizer
from pipeline.annotate.classic.em import run_em
from pipeline.annotate.classic.emissions import Emissions, Expectations, PhotoBatch, SufficientStatistics
from pipeline.annotate.classic.gaussians import moments
from pipeline.annotate.classic.regions import ImageRegions
from pipeline.annotate.records import CaptionTerms, NamedRegions

BATCH_SIZE = 32  # photos
FOLD_IN_ROUNDS = 4  # A new photo's level weights are refitted this many times.


LevelStatistics = tuple[FloatArray, FloatArray, FloatArray]  # a batch's posterior, counts and photo weights


class TopicParameters(NamedTuple):
    priors: FloatArray  # by cluster
    emissions: Emissions
    shared_weights: FloatArray  # the level weights that a new photo starts from, by cluster and level
    photo_weights: list[FloatArray]  # each training batch's level weights, by cluster, level and photo


class TopicPosterior(NamedTuple):
    clusters: FloatArray
    words: FloatArray
    regions: FloatArray


@dataclass(eq=False, repr=False)
class TopicModel(ClassicAnnotator):
    tokens: Literal["vectors", "blobs"] = "vectors"
    blobs: PositiveInt = 500
    rounds: PositiveInt = 15

    def predict_clusters(self, X: Sequence[Path]) -> IndexArray:
        """Returns the likeliest cluster of each photo, from its image alone."""
        posteriors = self._map_files(self._infer, X, "Grouping photos")
        return np.array([posterior.clusters.argmax() for posterior in posteriors], np.intp)

    @abstractmethod
    def _initialize(self, summaries: FloatArray) -> tuple[IndexArray, IndexArray]:
        """Returns the nodes by cluster and level, and each photo's initial cluster."""

    @abstractmethod
    def _e_step(
        self,
        batch: PhotoBatch,
        regions: FloatArray,
        words: FloatArray | None,
        photo_weights: FloatArray,
        shared_weights: FloatArray,
    ) -> Expectations:
        """`regions` and `words` are the likelihoods of the batch's regions and words at each node."""

    @abstractmethod
    def _update_photo_weights(
        self, counts: FloatArray, posterior: FloatArray, shared_weights: FloatArray
    ) -> FloatArray: ...

    @abstractmethod
    def _update_shared_weights(
        self, shared_weights: FloatArray, batches: list[LevelStatistics]
    ) -> FloatArray:
        """`batches` holds each batch's posterior, counts and updated photo weights."""

    def _word_levels(self, expectations: Expectations, photo_weights: FloatArray) -> FloatArray:
        """Returns the weights of the levels that a new photo's words come from."""
        return normalize(photo_weights, axis=1)

    def _fit(self, photos: Iterator[ImageRegions], labels: FloatArray, captions: list[CaptionTerms]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._blobs = BlobQuantizer(np.vstack(vectors), self.blobs) if self.tokens == "blobs" else None
        self._n_blobs = self._blobs.n_blobs if self._blobs else 0
        means = np.array([rows.mean(axis=0) for rows in vectors])
        self._paths, assignments = self._initialize(np.hstack([means, preprocessing.normalize(labels)]))
        nodes = self._paths.ravel()
        self._to_nodes = csr_array((np.ones(len(nodes), np.float32), (nodes, np.arange(len(nodes)))))
        parts = [slice(start, start + BATCH_SIZE) for start in range(0, len(labels), BATCH_SIZE)]
        batches = [self._build_batch(vectors[part], labels[part]) for part in parts]
        start = self._initial_model(batches, [assignments[part] for part in parts])
        model, self.log_likelihoods_ = run_em(
            start, lambda model: self._em_step(batches, model), self.rounds, self.progress
        )
        self._model = model._replace(photo_weights=[])

    def _build_batch(self, photos: list[FloatArray], labels: FloatArray) -> PhotoBatch:
        regions: list[NDArray[Any]] = [
            self._blobs.assign(rows) if self._blobs else moments(rows) for rows in photos
        ]
        return PhotoBatch.from_photos(regions, [np.flatnonzero(row) for row in labels])

    def _initial_model(self, batches: list[PhotoBatch], clusters: list[IndexArray]) -> TopicParameters:
        """Spreads each photo's words and regions randomly over its cluster's levels, to break symmetry."""
        rng, (n_clusters, levels) = np.random.default_rng(0), self._paths.shape
        statistics = SufficientStatistics(self._to_nodes, len(self.words_), self._n_blobs)
        for batch, assignments in zip(batches, clusters, strict=True):
            shapes = (batch.region_weights.shape, batch.word_weights.shape)
            spread = (normalize(rng.random((1, levels, *shape), np.float32) ** 2, 1) for shape in shapes)
            posterior = np.eye(n_clusters, dtype=np.float32)[:, assignments]
            statistics.add(*statistics.batch_sums(batch, posterior, *spread))
        priors = normalize(np.bincount(np.concatenate(clusters), minlength=n_clusters).astype(np.float32))
        shared_weights = np.ones((n_clusters, levels), np.float32)
        photo_weights = [shared_weights[..., None]] * len(batches)
        return TopicParameters(priors, statistics.estimate_emissions(), shared_weights, photo_weights)

    def _em_step(self, batches: list[PhotoBatch], model: TopicParameters) -> tuple[float, TopicParameters]:
        def expect(n: int) -> tuple[float, tuple[FloatArray, FloatArray], LevelStatistics]:
            batch = batches[n]
            regions, log_normalizer = model.emissions.region_likelihoods(batch)
            words = model.emissions.word_likelihoods(batch)
            expectations = self._e_step(batch, regions, words, model.photo_weights[n], model.shared_weights)
            log_joint = expectations.log_likelihood + np.log(model.priors)[:, None]
            posterior, log_marginals = normalize_logs(log_joint, axis=0)
            photo_weights = self._update_photo_weights(expectations.counts, posterior, model.shared_weights)
            sums = statistics.batch_sums(batch, posterior, expectations.regions, expectations.words)
            log_likelihood = log_normalizer + float(log_marginals.sum(dtype=np.float64))
            return log_likelihood, sums, (posterior, expectations.counts, photo_weights)

        statistics = SufficientStatistics(self._to_nodes, len(self.words_), self._n_blobs)
        log_likelihood, levels = 0.0, []
        for batch_log_likelihood, sums, batch_levels in parallel_map(expect, range(len(batches))):
            log_likelihood += batch_log_likelihood
            statistics.add(*sums)
            levels.append(batch_levels)
        priors = normalize(np.hstack([posterior for posterior, _, _ in levels]).sum(axis=1))
        shared_weights = self._update_shared_weights(model.shared_weights, levels)
        photo_weights = [weights for _, _, weights in levels]
        updated = TopicParameters(priors, statistics.estimate_emissions(), shared_weights, photo_weights)
        return log_likelihood, updated

    def _infer(self, photo: ImageRegions) -> TopicPosterior:
        model, batch = self._model, self._build_batch([photo.vectors], np.ones((1, 1)))
        regions, photo_weights = model.emissions.region_likelihoods(batch)[0], model.shared_weights[..., None]
        for _ in range(FOLD_IN_ROUNDS):
            expectations = self._e_step(batch, regions, None, photo_weights, model.shared_weights)
            posterior = normalize_logs(expectations.log_likelihood + np.log(model.priors)[:, None], axis=0)[0]
            photo_weights = self._update_photo_weights(expectations.counts, posterior, model.shared_weights)
        levels = np.concatenate(
            [self._word_levels(expectations, photo_weights), expectations.regions[..., 0]], axis=2
        )
        nodes = self._to_nodes @ (levels * posterior[:, None]).reshape(self._paths.size, -1)
        words = nodes.T @ model.emissions.words
        return TopicPosterior(posterior[:, 0], words[0], words[1:])

    def _word_scores(self, photo: ImageRegions) -> FloatArray:
        return self._infer(photo).words

    def _name_photo_regions(self, photo: ImageRegions) -> NamedRegions:
        return self._name_by_best_score(photo, self._infer(photo).regions)
