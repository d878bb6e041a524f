"""The categorizing methods, by the names that the config and the command line use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.categorize.default.estimator import DefaultCategorizer
from pipeline.categorize.records import Item, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError


class Categorizer(Protocol):
    """A scikit-learn classifier whose samples are items."""

    classes_: NDArray[np.str_]

    def fit(self, X: Sequence[Item], y: Sequence[str]) -> Self: ...

    def predict_proba(self, X: Sequence[Item]) -> NDArray[np.float64]: ...


@dataclass(frozen=True, slots=True)
class Resources:
    """What a method may draw on beside its labels."""

    task: Task
    encoders: Encoders
    unlabelled: Sequence[Item] = ()
    shipped: bool = True


DEFAULT_METHOD = "default"
METHODS: dict[str, Callable[[Resources], Categorizer]] = {
    DEFAULT_METHOD: lambda given: DefaultCategorizer(
        given.task, given.encoders, given.unlabelled, given.shipped
    ),
}


def build(method: str, resources: Resources) -> Categorizer:
    """The method's estimator, not yet fitted."""
    if method not in METHODS:
        raise UnusableInputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[method](resources)
