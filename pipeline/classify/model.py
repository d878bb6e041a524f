"""A task's fitted classifier, which predicts for single samples and for whole stories."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from pipeline.classify.protocols import Classifier, Scores, explain_predictions
from pipeline.classify.records import UNSURE_CONFIDENCE, Prediction, Sample, Task

# Errors on the articles of one story are correlated, so together they never count for more than this many
# independent articles.
MAX_EFFECTIVE_ARTICLES = 1.5
MAX_TIE_SPREAD = 0.02  # probabilities this close say nothing, even if there are only two


@dataclass(frozen=True, slots=True)
class TaskModel:
    task: Task
    classifier: Classifier

    def predict(self, samples: Sequence[Sample]) -> list[Prediction]:
        return self.predict_groups([[sample] for sample in samples])

    def predict_groups(self, groups: Sequence[Sequence[Sample]]) -> list[Prediction]:
        """Returns one prediction for each group, such as a story, from all its samples."""
        groups = [[sample for sample in group if sample != Sample()] or [Sample()] for group in groups]
        samples = [sample for group in groups for sample in group]
        rows = self._predict_proba(samples)
        words = explain_predictions(self.classifier, samples)
        bounds = pairwise(accumulate(map(len, groups), initial=0))
        return [self._make_prediction(rows[start:end], words[start:end]) for start, end in bounds]

    def _predict_proba(self, samples: Sequence[Sample]) -> Scores:
        """Returns the columns in the task's order, with zeros for categories that were not in training."""
        rows = np.zeros((len(samples), len(self.task.labels)))
        if samples:
            columns = [self.task.labels.index(label) for label in self.classifier.classes_]
            rows[:, columns] = self.classifier.predict_proba(samples)
        return rows

    def _make_prediction(self, rows: Scores, words: Sequence[tuple[str, ...]]) -> Prediction:
        pooled = _pool_probabilities(rows)
        best = pooled.argmax()
        supporting = (found for row, found in zip(rows, words, strict=True) if found and row.argmax() == best)
        evidence = next(supporting, ())
        probabilities = dict(zip(self.task.labels, pooled.tolist(), strict=True))
        is_tie = len(pooled) > 1 and np.ptp(pooled) < MAX_TIE_SPREAD
        confidence = min(float(pooled[best]), UNSURE_CONFIDENCE if is_tie else 1.0)
        return Prediction(self.task.labels[best], confidence, probabilities, evidence)


def _pool_probabilities(rows: Scores) -> Scores:
    """Averages the rows, so that one outlier cannot veto, and sharpens the mean as their number grows."""
    effective_articles = MAX_EFFECTIVE_ARTICLES - (MAX_EFFECTIVE_ARTICLES - 1) / len(rows)
    sharpened: Scores = rows.mean(axis=0) ** effective_articles
    return sharpened / float(sharpened.sum())
