"""What the classic methods share: scikit-learn's contract, and options that are checked by their types."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from pipeline.categorize.records import Item, Task
from pipeline.errors import UnusableInputError
from pipeline.options import Configurable

if TYPE_CHECKING:
    from pipeline.categorize.methods import Categorizer

Labels = NDArray[np.str_]
Table = NDArray[np.float64]  # a row for each item, and a column for each class

MethodName = Annotated[str, "a key of Context.methods"]

READ_CHARACTERS = 5000  # of an article
MOST_UNLABELLED = 10_000
BATCH = 2000  # items predicted at once, since a picture's vector takes tens of kilobytes


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """What a method is given, as against the options that a user sets."""

    task: Task
    unlabelled: Sequence[Item]
    methods: Mapping[str, Callable[[], "Categorizer"]]

    def text(self, item: Item) -> str:
        """A photo's article says less about it than its caption does, and is read only for want of one."""
        captioned = self.task.subject == "photo" and item.caption.strip()
        return f"{item.caption}\n{item.title}\n{'' if captioned else item.text[:READ_CHARACTERS]}".strip()

    def archive(self) -> Sequence[Item]:
        """The unlabelled items, or an even sample of very many."""
        return self.unlabelled[:: len(self.unlabelled) // MOST_UNLABELLED + 1]


@dataclass(eq=False, repr=False)
class Method(ClassifierMixin, Configurable, ABC):  # type: ignore[misc]
    """A subclass's further fields are its options."""

    given = ("context",)

    context: Context

    def fit(self, X: Sequence[Item], y: Sequence[str]) -> Self:
        self.set_params(**self.get_params())
        if len(y) == 0:
            raise UnusableInputError(
                f"The task {self.context.task.id!r} has no labelled items to learn from."
            )
        labels = np.asarray(y, np.str_)
        self.classes_: Labels = np.unique(labels)
        self._fit(list(X), labels)
        return self

    def predict_proba(self, X: Sequence[Item]) -> Table:
        tables = [self._probabilities(list(X[start : start + BATCH])) for start in range(0, len(X), BATCH)]
        return np.vstack([np.empty((0, len(self.classes_))), *tables])

    def predict(self, X: Sequence[Item]) -> Labels:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    @abstractmethod
    def _fit(self, items: list[Item], labels: Labels) -> None: ...

    @abstractmethod
    def _probabilities(self, items: list[Item]) -> Table: ...

    def _wrapped(self, name: str, items: Sequence[Item], labels: Labels) -> "Categorizer":
        return self.context.methods[name]().fit(items, labels.tolist())

    def _checked(self, name: str, value: object) -> object:
        checked = super()._checked(name, value)
        if self._option_types()[name] is MethodName and checked not in self.context.methods:
            allowed = ", ".join(self.context.methods)
            raise UnusableInputError(f"The option {name} cannot be {value!r}. Choose from: {allowed}.")
        return checked


def widened(table: Table, columns: Labels, classes: Labels) -> Table:
    """The table with a column for each of `classes`, and zeros in those that it lacked."""
    return np.asarray(table @ (columns[:, None] == classes))
