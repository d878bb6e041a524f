"""The default classifier's predictions before the editor has labelled anything."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pipeline.classify.default.batch import PredictedBatch, SampleBatch
from pipeline.classify.default.home import HomeSectionModel
from pipeline.classify.default.publishers import PublisherSection, PublisherSectionModel
from pipeline.classify.default.residuals import ResidualRegressor
from pipeline.classify.default.seed_examples import SeedExamples
from pipeline.classify.default.zero_shot import ZeroShotClassifier
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample, Task
from pipeline.encoders import Encoders

PUBLISHER_NOISE = 2.0


class WeakLabelPrior:
    """Adjusts the zero-shot predictions by weak labels, and then by the sample's own publisher section.

    The weak labels come from the publisher sections of the `unlabelled` articles. The editor's labels play no
    part, so all folds and candidate models share one prior, which is fitted on first use.
    """

    def __init__(
        self,
        task: Task,
        encoders: Encoders,
        unlabelled: Sequence[Sample] = (),
        untouched: Sequence[Sample] = (),
    ) -> None:
        self._task, self._encoders = task, encoders
        self._unlabelled, self._untouched = unlabelled, untouched
        self._cache: dict[Sample, Scores] = {}

    def __deepcopy__(self, memo: object) -> "WeakLabelPrior":
        """Keeps the prior shared when scikit-learn's `clone` copies an estimator's parameters."""
        return self

    def predict_proba(self, batch: SampleBatch) -> Scores:
        if all(sample in self._cache for sample in batch.samples):
            return np.array([self._cache[sample] for sample in batch.samples])
        rows = self._predict_zero_shot(batch)
        if self._task.subject != "story":
            return rows
        residuals, sections = self._weak_label_models
        return sections.adjust(batch.samples, residuals.adjust(batch, rows) if residuals else rows)

    def predict_and_cache(self, batch: SampleBatch) -> PredictedBatch:
        """Predicts for training samples and caches the result, which each fold asks for again."""
        chunks = map(self.predict_proba, batch.iter_chunks())
        rows = np.vstack([np.empty((0, len(self._task.labels))), *chunks])
        self._cache.update(zip(batch.samples, rows, strict=True))
        return PredictedBatch(batch, rows)

    @cached_property
    def untouched(self) -> PredictedBatch:
        return self.predict_and_cache(SampleBatch(self._untouched, self._task, self._encoders))

    def find_guesses(self, batch: SampleBatch) -> NDArray[np.bool_]:
        """Marks the samples that have nothing to go by but a text in a language that is not covered."""
        guesses: NDArray[np.bool_] = ~batch.main_texts.covered & ~batch.image_embeddings.present
        if cues := self._zero_shot.cues:
            for row in np.flatnonzero(guesses).tolist():
                guesses[row] = not cues.is_labelled(batch.samples[row])
        return guesses

    def _predict_zero_shot(self, batch: SampleBatch) -> Scores:
        rows = self._zero_shot.predict_proba(batch)
        return self._home.divide(batch, rows) if self._home else rows

    @cached_property
    def _seeds(self) -> SeedExamples:
        return SeedExamples(self._task, self._encoders, by_topic=True)

    @cached_property
    def _home(self) -> HomeSectionModel | None:
        return HomeSectionModel(self._seeds, self._encoders) if self._seeds.divides_by_place else None

    @cached_property
    def _zero_shot(self) -> ZeroShotClassifier:
        return ZeroShotClassifier(self._seeds, self._encoders)

    @cached_property
    def _weak_label_models(self) -> tuple[ResidualRegressor | None, PublisherSectionModel]:
        seeds = SeedExamples(self._task, self._encoders)
        sections = PublisherSectionModel(seeds.publisher_words(), self._task.labels, seeds.class_priors())
        with_section = [
            sample for sample in self._unlabelled if PublisherSection.from_sample(sample).is_named
        ]
        if not with_section:
            return None, sections
        batch = SampleBatch(with_section, self._task, self._encoders)
        predicted = self._predict_zero_shot(batch)
        weak_labels = sections.fit(with_section, predicted).adjust(with_section, predicted)
        return ResidualRegressor(batch, predicted, weak_labels, PUBLISHER_NOISE), sections
