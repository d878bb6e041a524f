"""What the classic methods share: scikit-learn's contract, and options that are checked by their types."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, TypeAdapter, ValidationError
from sklearn.base import BaseEstimator, ClassifierMixin

from pipeline.categorize.records import Item, Task
from pipeline.errors import UnusableInputError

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
class Method(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A subclass's further fields are its options."""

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

    def set_params(self, **options: Any) -> Self:
        for name, value in options.items():
            given = name == "context" and isinstance(value, Context)
            setattr(self, name, value if given else self._checked(name, value))
        return self

    def __sklearn_clone__(self) -> Self:
        return replace(self)  # scikit-learn's own would copy every unlabelled item

    @abstractmethod
    def _fit(self, items: list[Item], labels: Labels) -> None: ...

    @abstractmethod
    def _probabilities(self, items: list[Item]) -> Table: ...

    def _wrapped(self, name: str, items: Sequence[Item], labels: Labels) -> "Categorizer":
        return self.context.methods[name]().fit(items, labels.tolist())

    def _checked(self, name: str, value: object) -> object:
        types: dict[str, Any] = {field.name: field.type for field in fields(self) if field.name != "context"}
        if name not in types:
            allowed = f"Choose from: {', '.join(types)}." if types else "It has none."
            raise UnusableInputError(f"This method has no option {name!r}. {allowed}")
        try:
            checked = TypeAdapter(types[name], config=ConfigDict(allow_inf_nan=False)).validate_python(value)
        except ValidationError as error:
            wanted = ", or ".join(dict.fromkeys(e["msg"].removeprefix("Input ") for e in error.errors()))
            raise UnusableInputError(f"The option {name} cannot be {value!r}: it {wanted}.") from error
        if types[name] is MethodName and checked not in self.context.methods:
            allowed = ", ".join(self.context.methods)
            raise UnusableInputError(f"The option {name} cannot be {value!r}. Choose from: {allowed}.")
        return checked


def widened(table: Table, columns: Labels, classes: Labels) -> Table:
    """The table with a column for each of `classes`, and zeros in those that it lacked."""
    return np.asarray(table @ (columns[:, None] == classes))
