"""The mixture of multi-modal latent Dirichlet allocation of Barnard and others (2003).

A photo draws a cluster, then proportions of that cluster's factors from its Dirichlet, then a factor for each
word and region. The slides say only that EM fits it. This is variational EM, started from k-means, with one
step of Minka's fixed point for each Dirichlet in each round. It maximizes a lower bound on the likelihood.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import digamma, gammaln, polygamma

from pipeline.annotate.classic.arrays import MIN_LOG, FloatArray, IndexArray, normalize
from pipeline.annotate.classic.blobs import BlobQuantizer
from pipeline.annotate.classic.emissions import Expectations, PhotoBatch, mix_levels
from pipeline.annotate.classic.topic_model import LevelStatistics, TopicModel


@dataclass(eq=False, repr=False)
class MomLda(TopicModel):
    components: Annotated[int, Field(ge=1, le=500)] = 100
    factors: Annotated[int, Field(ge=1, le=50)] = 6  # for each component

    def _initialize(self, summaries: FloatArray) -> tuple[IndexArray, IndexArray]:
        groups = BlobQuantizer(summaries, self.components)
        return np.arange(groups.n_blobs * self.factors).reshape(groups.n_blobs, -1), groups.assign(summaries)

    def _e_step(
        self,
        batch: PhotoBatch,
        regions: FloatArray,
        words: FloatArray | None,
        photo_weights: FloatArray,
        shared_weights: FloatArray,
    ) -> Expectations:
        expected, prior = _expected_logs(photo_weights), shared_weights[..., None]
        divergence = (
            _log_beta(prior) - _log_beta(photo_weights) + ((photo_weights - prior) * expected).sum(axis=1)
        )
        factors = np.exp(np.maximum(expected, MIN_LOG))
        loglik, region_levels, counts = mix_levels(regions[self._paths], factors, batch.region_weights)
        if words is None:
            return Expectations(loglik - divergence, region_levels, region_levels[:, :, :0], counts)
        word_loglik, word_levels, word_counts = mix_levels(words[self._paths], factors, batch.word_weights)
        counts = counts + word_counts
        return Expectations(loglik + word_loglik - divergence, region_levels, word_levels, counts)

    def _update_photo_weights(
        self, counts: FloatArray, posterior: FloatArray, shared_weights: FloatArray
    ) -> FloatArray:
        return shared_weights[..., None] + counts

    def _update_shared_weights(
        self, shared_weights: FloatArray, batches: list[LevelStatistics]
    ) -> FloatArray:
        members = normalize(np.hstack([posterior for posterior, _, _ in batches]))
        expected = np.dstack([_expected_logs(photo_weights) for _, _, photo_weights in batches])
        mean_logs = np.einsum("clp,cp->cl", expected, members)
        target = digamma(shared_weights.sum(axis=1, keepdims=True)) + mean_logs
        return _inverse_digamma(target).astype(np.float32)


def _expected_logs(dirichlets: FloatArray) -> FloatArray:
    return np.asarray(digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True)))


def _log_beta(dirichlets: FloatArray) -> FloatArray:
    return np.asarray(gammaln(dirichlets).sum(axis=1) - gammaln(dirichlets.sum(axis=1)))


def _inverse_digamma(target: FloatArray) -> FloatArray:
    estimate = 1 / np.log1p(np.exp(-target.astype(np.float64)))
    for _ in range(4):
        estimate -= (digamma(estimate) - target) / polygamma(1, estimate)
    return np.asarray(estimate)
