"""The hierarchical multi-modal aspect model of Barnard and others (2003), "Matching words and pictures".

A cluster is a path through a binary tree, so nodes near the root emit what many clusters share. `emission`
and `weights` give the nine variants, I-0 to C-2, and `tokens = "blobs"` the paper's hierarchical clustering.

Where the slides are silent:
- The tree starts from splitting the photos, again and again, along their first principal axis.
- Linked words come from the levels that their photo's regions came from. The M step ignores that link, so EM
  is approximate there, and stops before any step that would lose likelihood.
- A paired region's partner is hidden, and any of its photo's words with equal chance.
- A new photo's own level weights are fitted to its regions.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from sklearn.utils.extmath import randomized_svd

from pipeline.annotate.classic.arrays import FloatArray, IndexArray, normalize
from pipeline.annotate.classic.emissions import Expectations, PhotoBatch, mix_levels
from pipeline.annotate.classic.topic_model import LevelStatistics, TopicModel

MIN_PHOTOS_PER_LEAF = 3


@dataclass(eq=False, repr=False)
class Aspect(TopicModel):
    emission: Literal["independent", "linked", "paired"] = "linked"
    weights: Literal["document", "document-and-cluster", "cluster"] = "document"
    levels: Annotated[int, Field(ge=1, le=10)] = 8

    def _initialize(self, summaries: FloatArray) -> tuple[IndexArray, IndexArray]:
        splits = min(
            self.levels - 1, int(np.log2(max(len(summaries) / MIN_PHOTOS_PER_LEAF, 2))), len(summaries) - 1
        )
        groups = [np.arange(len(summaries))]
        for _ in range(splits):
            groups = [half for group in groups for half in _split_in_half(group, summaries[group])]
        assignments = np.empty(len(summaries), np.intp)
        for cluster, group in enumerate(groups):
            assignments[group] = cluster
        leaves = 2**splits + np.arange(2**splits)  # As in a heap, node n is the parent of 2n and 2n + 1.
        return (leaves[:, None] >> np.arange(splits, -1, -1)) - 1, assignments

    def _e_step(
        self,
        batch: PhotoBatch,
        regions: FloatArray,
        words: FloatArray | None,
        photo_weights: FloatArray,
        shared_weights: FloatArray,
    ) -> Expectations:
        levels = normalize(shared_weights[..., None] if self.weights == "cluster" else photo_weights, axis=1)
        if words is not None and self.emission == "paired":
            partners = words * normalize(batch.word_weights, axis=0)
            any_partner = partners.sum(axis=1, keepdims=True)
            loglik, region_levels, counts = mix_levels(
                (regions * any_partner)[self._paths], levels, batch.region_weights
            )
            word_levels = (
                counts[:, :, None] * (words / any_partner)[self._paths] / batch.word_weights.sum(axis=0)
            )
            return Expectations(loglik, region_levels, word_levels, counts)
        loglik, region_levels, counts = mix_levels(regions[self._paths], levels, batch.region_weights)
        if words is None:
            return Expectations(loglik, region_levels, region_levels[:, :, :0], counts)
        if self.emission == "linked":
            word_loglik, word_levels, _ = mix_levels(
                words[self._paths], normalize(counts, axis=1), batch.word_weights
            )
            return Expectations(loglik + word_loglik, region_levels, word_levels, counts)
        word_loglik, word_levels, word_counts = mix_levels(words[self._paths], levels, batch.word_weights)
        return Expectations(loglik + word_loglik, region_levels, word_levels, counts + word_counts)

    def _update_photo_weights(
        self, counts: FloatArray, posterior: FloatArray, shared_weights: FloatArray
    ) -> FloatArray:
        if self.weights == "document":
            return np.asarray((counts * posterior[:, None]).sum(axis=0, keepdims=True))
        return counts if self.weights == "document-and-cluster" else shared_weights[..., None]

    def _update_shared_weights(
        self, shared_weights: FloatArray, batches: list[LevelStatistics]
    ) -> FloatArray:
        totals = np.sum(
            [np.einsum("clp,cp->cl", counts, posterior) for posterior, counts, _ in batches], axis=0
        )
        if self.weights == "document":
            totals[:] = totals.sum(axis=0)
        return normalize(totals)

    def _word_levels(self, expectations: Expectations, photo_weights: FloatArray) -> FloatArray:
        weights = photo_weights if self.emission == "independent" else expectations.counts
        return np.broadcast_to(normalize(weights, axis=1), expectations.counts.shape)


def _split_in_half(group: IndexArray, summaries: FloatArray) -> list[IndexArray]:
    axis = randomized_svd(summaries - summaries.mean(axis=0), 1, n_iter=2, random_state=0)[0][:, 0]
    return np.array_split(group[np.argsort(axis, kind="stable")], 2)
