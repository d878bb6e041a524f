"""The hierarchical multi-modal aspect model of Barnard and others (2003), "Matching words and pictures".

A cluster is a path through a binary tree, so nodes near the root emit what many clusters share. `emission`
and `weights` give the nine variants, I-0 to C-2, and `tokens = "blobs"` the paper's hierarchical clustering.

Where the slides are silent:
- The tree starts from splitting the photos, again and again, along their first principal axis.
- Linked words come from the levels that their photo's regions came from. Its M step ignores that link, so EM
  is approximate there, and stops before any step that would lose likelihood.
- A paired region's partner is hidden, and any of its photo's words with equal chance.
- A new photo's own level weights are fitted to its regions.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from sklearn.utils.extmath import randomized_svd

from pipeline.annotate.classic.emissions import Batch, Explanation, mixed
from pipeline.annotate.classic.tables import Indices, Table, shares
from pipeline.annotate.classic.topics import TopicModel

PHOTOS_EACH = 3  # to a leaf, at the least


@dataclass(eq=False, repr=False)
class Aspect(TopicModel):
    emission: Literal["independent", "linked", "paired"] = "linked"
    weights: Literal["document", "document-and-cluster", "cluster"] = "document"
    levels: Annotated[int, Field(ge=1, le=10)] = 8

    def _start(self, summaries: Table) -> tuple[Indices, Indices]:
        splits = min(self.levels - 1, int(np.log2(max(len(summaries) / PHOTOS_EACH, 2))), len(summaries) - 1)
        groups = [np.arange(len(summaries))]
        for _ in range(splits):
            groups = [half for group in groups for half in _halves(group, summaries[group])]
        first = np.empty(len(summaries), np.intp)
        for cluster, group in enumerate(groups):
            first[group] = cluster
        leaves = 2**splits + np.arange(2**splits)  # in a heap, node n is the parent of 2n and 2n + 1
        return (leaves[:, None] >> np.arange(splits, -1, -1)) - 1, first

    def _explain(
        self, batch: Batch, regions: Table, words: Table | None, own: Table, shared: Table
    ) -> Explanation:
        levels = shares(shared[..., None] if self.weights == "cluster" else own, axis=1)
        if words is not None and self.emission == "paired":
            partners = words * shares(batch.word_weights, axis=0)
            either = partners.sum(axis=1, keepdims=True)
            logs, of_regions, counts = mixed((regions * either)[self._paths], levels, batch.region_weights)
            of_words = counts[:, :, None] * (words / either)[self._paths] / batch.word_weights.sum(axis=0)
            return Explanation(logs, of_regions, of_words, counts)
        logs, of_regions, counts = mixed(regions[self._paths], levels, batch.region_weights)
        if words is None:
            return Explanation(logs, of_regions, of_regions[:, :, :0], counts)
        if self.emission == "linked":
            word_logs, of_words, _ = mixed(words[self._paths], shares(counts, axis=1), batch.word_weights)
            return Explanation(logs + word_logs, of_regions, of_words, counts)
        word_logs, of_words, word_counts = mixed(words[self._paths], levels, batch.word_weights)
        return Explanation(logs + word_logs, of_regions, of_words, counts + word_counts)

    def _own_weights(self, counts: Table, posterior: Table, shared: Table) -> Table:
        if self.weights == "document":
            return np.asarray((counts * posterior[:, None]).sum(axis=0, keepdims=True))
        return counts if self.weights == "document-and-cluster" else shared[..., None]

    def _shared_weights(self, shared: Table, batches: list[tuple[Table, Table, Table]]) -> Table:
        totals = np.sum(
            [np.einsum("clp,cp->cl", counts, posterior) for posterior, counts, _ in batches], axis=0
        )
        if self.weights == "document":
            totals[:] = totals.sum(axis=0)
        return shares(totals)

    def _word_levels(self, explanation: Explanation, own: Table) -> Table:
        weights = own if self.emission == "independent" else explanation.counts
        return np.broadcast_to(shares(weights, axis=1), explanation.counts.shape)


def _halves(group: Indices, summaries: Table) -> list[Indices]:
    axis = randomized_svd(summaries - summaries.mean(axis=0), 1, n_iter=2, random_state=0)[0][:, 0]
    return np.array_split(group[np.argsort(axis, kind="stable")], 2)
