"""What `aspect` and `mom-lda` share: a photo is of a cluster, whose nodes emit its words and regions."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from pipeline.annotate.classic.blobs import Blobs
from pipeline.annotate.classic.em import climb
from pipeline.annotate.classic.emissions import Batch, Emissions, Explanation, Tally
from pipeline.annotate.classic.gaussians import moments
from pipeline.annotate.classic.method import Method, on_all_cores
from pipeline.annotate.classic.regions import Regions
from pipeline.annotate.classic.tables import Indices, Table, from_logs, shares
from pipeline.annotate.records import NamedRegions, Wording

PHOTOS = 32  # to a batch
REFITS = 4  # of a new photo's own weights


class Model(NamedTuple):
    priors: Table  # of the clusters
    emissions: Emissions
    shared: Table  # the level weights that a new photo starts from, by cluster and level
    own: list[Table]  # each training batch's, by cluster, level and photo


class Guess(NamedTuple):
    clusters: Table
    words: Table
    regions: Table


@dataclass(eq=False, repr=False)
class TopicModel(Method):
    tokens: Literal["vectors", "blobs"] = "vectors"
    blobs: PositiveInt = 500
    rounds: PositiveInt = 15

    def clusters(self, X: Sequence[Path]) -> Indices:
        """The likeliest cluster of each photo, from its pixels."""
        return np.array(
            [guess.clusters.argmax() for guess in self._of_files(self._guess, X, "Grouping photos")], np.intp
        )

    @abstractmethod
    def _start(self, summaries: Table) -> tuple[Indices, Indices]:
        """The nodes by cluster and level, and each photo's first cluster."""

    @abstractmethod
    def _explain(
        self, batch: Batch, regions: Table, words: Table | None, own: Table, shared: Table
    ) -> Explanation:
        """From the likelihoods of the batch's items at each node."""

    @abstractmethod
    def _own_weights(self, counts: Table, posterior: Table, shared: Table) -> Table: ...

    @abstractmethod
    def _shared_weights(self, shared: Table, batches: list[tuple[Table, Table, Table]]) -> Table:
        """From each batch's posterior, counts and new own weights."""

    def _word_levels(self, explanation: Explanation, own: Table) -> Table:
        """The weights of the levels that a new photo's words come from."""
        return shares(own, axis=1)

    def _fit(self, photos: Iterator[Regions], said: Table, wordings: list[Wording]) -> None:
        vectors = [photo.vectors for photo in photos]
        self._blobs = Blobs(np.vstack(vectors), self.blobs) if self.tokens == "blobs" else None
        self._kinds = self._blobs.count if self._blobs else 0
        looks = np.array([rows.mean(axis=0) for rows in vectors])
        self._paths, first = self._start(np.hstack([looks, normalize(said)]))
        nodes = self._paths.ravel()
        self._to_nodes = csr_array((np.ones(len(nodes), np.float32), (nodes, np.arange(len(nodes)))))
        parts = [slice(start, start + PHOTOS) for start in range(0, len(said), PHOTOS)]
        batches = [self._batch(vectors[part], said[part]) for part in parts]
        start = self._first_model(batches, [first[part] for part in parts])
        model, self.likelihoods_ = climb(
            start, lambda at: self._step(batches, at), self.rounds, self.progress
        )
        self._model = model._replace(own=[])

    def _batch(self, photos: list[Table], said: Table) -> Batch:
        regions: list[NDArray[Any]] = [self._blobs(rows) if self._blobs else moments(rows) for rows in photos]
        return Batch.of(regions, [np.flatnonzero(row) for row in said])

    def _first_model(self, batches: list[Batch], clusters: list[Indices]) -> Model:
        """Each photo's items are spread unevenly over its cluster's levels, to tell the levels apart."""
        random, (count, levels) = np.random.default_rng(0), self._paths.shape
        tally = Tally(self._to_nodes, len(self.words_), self._kinds)
        for batch, first in zip(batches, clusters, strict=True):
            shapes = (batch.region_weights.shape, batch.word_weights.shape)
            spread = (shares(random.random((1, levels, *shape), np.float32) ** 2, 1) for shape in shapes)
            tally.add(*tally.of(batch, np.eye(count, dtype=np.float32)[:, first], *spread))
        priors = shares(np.bincount(np.concatenate(clusters), minlength=count).astype(np.float32))
        shared = np.ones((count, levels), np.float32)
        return Model(priors, tally.emissions(), shared, [shared[..., None]] * len(batches))

    def _step(self, batches: list[Batch], model: Model) -> tuple[float, Model]:
        def expect(n: int) -> tuple[float, tuple[Table, Table], tuple[Table, Table, Table]]:
            batch = batches[n]
            regions, taken_out = model.emissions.of_regions(batch)
            found = self._explain(batch, regions, model.emissions.of_words(batch), model.own[n], model.shared)
            posterior, logs = from_logs(found.logs + np.log(model.priors)[:, None], axis=0)
            own = self._own_weights(found.counts, posterior, model.shared)
            sums = tally.of(batch, posterior, found.regions, found.words)
            return taken_out + float(logs.sum(dtype=np.float64)), sums, (posterior, found.counts, own)

        likelihood, tally, levels = 0.0, Tally(self._to_nodes, len(self.words_), self._kinds), []
        for gain, sums, of_levels in on_all_cores(expect, range(len(batches))):
            likelihood += gain
            tally.add(*sums)
            levels.append(of_levels)
        priors = shares(np.hstack([posterior for posterior, _, _ in levels]).sum(axis=1))
        shared = self._shared_weights(model.shared, levels)
        return likelihood, Model(priors, tally.emissions(), shared, [own for _, _, own in levels])

    def _guess(self, photo: Regions) -> Guess:
        model, batch = self._model, self._batch([photo.vectors], np.ones((1, 1)))
        regions, own = model.emissions.of_regions(batch)[0], model.shared[..., None]
        for _ in range(REFITS):
            found = self._explain(batch, regions, None, own, model.shared)
            posterior = from_logs(found.logs + np.log(model.priors)[:, None], axis=0)[0]
            own = self._own_weights(found.counts, posterior, model.shared)
        levels = np.concatenate([self._word_levels(found, own), found.regions[..., 0]], axis=2)
        nodes = self._to_nodes @ (levels * posterior[:, None]).reshape(self._paths.size, -1)
        words = nodes.T @ model.emissions.words
        return Guess(posterior[:, 0], words[0], words[1:])

    def _word_scores(self, photo: Regions) -> Table:
        return self._guess(photo).words

    def _named(self, photo: Regions) -> NamedRegions:
        return self._best_names(photo, self._guess(photo).regions)
