"""The base class of the classic methods: scikit-learn's contract, and options checked by their types."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from pipeline.classify.default.publishers import PublisherSection
from pipeline.classify.protocols import Classifier, Scores
from pipeline.classify.records import Sample, Task
from pipeline.errors import UnusableInputError
from pipeline.options import Configurable

Labels = NDArray[np.str_]

MethodName = Annotated[str, "a key of ClassifierContext.factories"]

MAX_ARTICLE_CHARACTERS = 5000
MAX_UNLABELLED = 10_000
BATCH_SIZE = 2000  # samples predicted at once, since an image's vector takes tens of kilobytes


@dataclass(frozen=True, eq=False, repr=False)
class ClassifierContext:
    """The values that the program gives a classifier, as opposed to the options that a user sets.

    `factories` builds an unfitted classifier for each method name, so that one method can wrap another.
    """

    task: Task
    unlabelled: Sequence[Sample]
    factories: Mapping[str, Callable[[], Classifier]]

    def text(self, sample: Sample) -> str:
        """Returns the text to classify. A photo's caption says more than its article, and replaces it."""
        captioned = self.task.subject == "photo" and sample.caption.strip()
        article = "" if captioned else sample.text[:MAX_ARTICLE_CHARACTERS]
        if self.task.subject == "article":
            folders = PublisherSection.from_sample(sample).folders
            return "\n".join((*sample.genre_hints, sample.publisher_section, *folders, sample.title, article))
        return f"{sample.caption}\n{sample.title}\n{article}".strip()

    def subsample_unlabelled(self) -> Sequence[Sample]:
        """Returns the unlabelled samples, or an evenly spaced subset if there are very many."""
        return self.unlabelled[:: len(self.unlabelled) // MAX_UNLABELLED + 1]


@dataclass(eq=False, repr=False)
class ClassicClassifier(ClassifierMixin, Configurable, ABC):  # type: ignore[misc]
    """A classifier that learns from labels alone. The fields that a subclass adds are its options."""

    injected = ("context",)

    context: ClassifierContext

    def fit(self, X: Sequence[Sample], y: Sequence[str]) -> Self:
        self.set_params(**self.get_params())
        if len(y) == 0:
            raise UnusableInputError(
                f"The task {self.context.task.id!r} has no labelled items to learn from."
            )
        labels = np.asarray(y, np.str_)
        self.classes_: Labels = np.unique(labels)
        self._fit(list(X), labels)
        return self

    def predict_proba(self, X: Sequence[Sample]) -> Scores:
        batches = [
            self._predict_proba(list(X[start : start + BATCH_SIZE])) for start in range(0, len(X), BATCH_SIZE)
        ]
        return np.vstack([np.empty((0, len(self.classes_))), *batches])

    def predict(self, X: Sequence[Sample]) -> Labels:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    @abstractmethod
    def _fit(self, samples: list[Sample], labels: Labels) -> None: ...

    @abstractmethod
    def _predict_proba(self, samples: list[Sample]) -> Scores: ...

    def _fit_wrapped(self, name: str, samples: Sequence[Sample], labels: Labels) -> Classifier:
        return self.context.factories[name]().fit(samples, labels.tolist())

    def _validate_option(self, name: str, value: object) -> object:
        checked = super()._validate_option(name, value)
        if self._option_types()[name] is MethodName and checked not in self.context.factories:
            allowed = ", ".join(self.context.factories)
            raise UnusableInputError(f"The option {name} cannot be {value!r}. Choose from: {allowed}.")
        return checked


def expand_columns(scores: Scores, columns: Labels, classes: Labels) -> Scores:
    """Returns the scores with a column for each of `classes`, and zeros in those that they lacked."""
    return np.asarray(scores @ (columns[:, None] == classes))
