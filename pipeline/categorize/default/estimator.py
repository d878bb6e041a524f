"""The default method as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

from pipeline.categorize.default import library
from pipeline.categorize.records import Item, Task
from pipeline.encoders import Encoders
from pipeline.text import opening


def _words(item: Item) -> str:
    return item.caption or opening(item.title, item.text)


class DefaultCategorizer(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(
        self, task: Task, encoders: Encoders, unlabelled: Sequence[Item] = (), shipped: bool = True
    ) -> None:
        self.task = task
        self.encoders = encoders
        self.unlabelled = unlabelled
        self.shipped = shipped

    def fit(self, X: Sequence[Item], y: Sequence[str]) -> Self:
        self.classes_ = np.array(sorted(self.task.labels))
        known = [(f"{c.name}: {c.description}", c.id) for c in self.task.categories]
        self.scenes_ = list(known) if self.shipped else []
        if self.shipped:
            known += library.texts(self.task.id, "articles" if self.task.subject == "story" else "captions")
            self.scenes_ += library.texts(self.task.id, "scenes")
        texts, labels = zip(*(pair for pair in known if pair[1] in self.task.labels), strict=True)
        vectors = [*self.encoders.shipped.texts(texts), *self.encoders.texts([_words(item) for item in X])]
        self.words_ = LogisticRegression(C=20, max_iter=300).fit(vectors, [*labels, *y])
        return self

    def predict_proba(self, X: Sequence[Item]) -> NDArray[np.float64]:
        scores = self.words_.predict_log_proba(self.encoders.texts([_words(item) for item in X]))
        scores[[not _words(item) for item in X]] = 0
        photos = {n: item.image for n, item in enumerate(X) if item.image}
        if photos and self.scenes_ and self.encoders.sees and self.task.subject == "photo":
            prompts, labels = zip(*self.scenes_, strict=True)
            match = self.encoders.photos(list(photos.values())) @ self.encoders.shipped.prompts(prompts).T
            scores[list(photos)] += 100 * np.column_stack(
                [match[:, np.array(labels) == c].max(axis=1) for c in self.classes_]
            )
        return np.asarray(softmax(scores, axis=1), np.float64)
