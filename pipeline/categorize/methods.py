"""The categorizing methods, by the names that the config and the command line use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.categorize import classic
from pipeline.categorize.classic.method import Method
from pipeline.categorize.default.estimator import DefaultCategorizer
from pipeline.categorize.default.untaught import Untaught
from pipeline.categorize.records import Item, Recipe, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError


class Categorizer(Protocol):
    """A scikit-learn classifier whose samples are items."""

    classes_: NDArray[np.str_]

    def fit(self, X: Sequence[Item], y: Sequence[str]) -> Self: ...

    def predict_proba(self, X: Sequence[Item]) -> NDArray[np.float64]: ...


@dataclass(frozen=True)
class Resources:
    """What a method may draw on beside its labels."""

    task: Task
    encoders: Encoders
    unlabelled: Sequence[Item] = ()
    shipped: bool = True

    @cached_property
    def untaught(self) -> Untaught | None:
        has_a_choice = len(self.task.labels) > 1
        return Untaught(self.task, self.encoders, self.unlabelled) if self.shipped and has_a_choice else None


METHODS = classic.registry(
    {"default": lambda given: DefaultCategorizer(given.task, given.encoders, given.untaught)}
)


def build(recipe: Recipe, resources: Resources) -> Categorizer:
    """The recipe's estimator, not yet fitted."""
    if recipe.method not in METHODS:
        raise UnusableInputError(f"There is no method {recipe.method!r}. Choose from: {', '.join(METHODS)}.")
    estimator = METHODS[recipe.method](resources)
    if isinstance(estimator, Method):
        return estimator.set_params(**recipe.options)
    if recipe.options:
        raise UnusableInputError(f"The method {recipe.method!r} has no options.")
    return estimator
