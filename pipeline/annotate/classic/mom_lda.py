"""The mixture of multi-modal latent Dirichlet allocation of Barnard and others (2003).

A photo draws a cluster, then proportions of that cluster's factors from its Dirichlet, then a factor for each
word and region. The slides say only that EM fits it. This is variational EM, started from k-means, with one
step of Minka's fixed point for each Dirichlet in each round. What rises is the bound on the likelihood.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import digamma, gammaln, polygamma

from pipeline.annotate.classic.blobs import Blobs
from pipeline.annotate.classic.emissions import Batch, Explanation, mixed
from pipeline.annotate.classic.tables import FAINTEST, Indices, Table, shares
from pipeline.annotate.classic.topics import TopicModel


@dataclass(eq=False, repr=False)
class MomLda(TopicModel):
    components: Annotated[int, Field(ge=1, le=500)] = 100
    factors: Annotated[int, Field(ge=1, le=50)] = 6  # of each component

    def _start(self, summaries: Table) -> tuple[Indices, Indices]:
        groups = Blobs(summaries, self.components)
        return np.arange(groups.count * self.factors).reshape(groups.count, -1), groups(summaries)

    def _explain(
        self, batch: Batch, regions: Table, words: Table | None, own: Table, shared: Table
    ) -> Explanation:
        expected, prior = _expected_logs(own), shared[..., None]
        divergence = _log_beta(prior) - _log_beta(own) + ((own - prior) * expected).sum(axis=1)
        factors = np.exp(np.maximum(expected, FAINTEST))
        logs, of_regions, counts = mixed(regions[self._paths], factors, batch.region_weights)
        if words is None:
            return Explanation(logs - divergence, of_regions, of_regions[:, :, :0], counts)
        word_logs, of_words, word_counts = mixed(words[self._paths], factors, batch.word_weights)
        return Explanation(logs + word_logs - divergence, of_regions, of_words, counts + word_counts)

    def _own_weights(self, counts: Table, posterior: Table, shared: Table) -> Table:
        return shared[..., None] + counts

    def _shared_weights(self, shared: Table, batches: list[tuple[Table, Table, Table]]) -> Table:
        members = shares(np.hstack([posterior for posterior, _, _ in batches]))
        expected = np.dstack([_expected_logs(own) for _, _, own in batches])
        target = digamma(shared.sum(axis=1, keepdims=True)) + np.einsum("clp,cp->cl", expected, members)
        return _inverse_digamma(target).astype(np.float32)


def _expected_logs(dirichlets: Table) -> Table:
    return np.asarray(digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True)))


def _log_beta(dirichlets: Table) -> Table:
    return np.asarray(gammaln(dirichlets).sum(axis=1) - gammaln(dirichlets.sum(axis=1)))


def _inverse_digamma(target: Table) -> Table:
    guess = 1 / np.log1p(np.exp(-target.astype(np.float64)))
    for _ in range(4):
        guess -= (digamma(guess) - target) / polygamma(1, guess)
    return np.asarray(guess)
