"""Fits a task's model by a recipe."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from pipeline.categorize import classic
from pipeline.categorize.classic.method import Context, Method
from pipeline.categorize.classic.rules import Rules
from pipeline.categorize.methods import METHODS as OURS
from pipeline.categorize.methods import Categorizer, Resources
from pipeline.categorize.model import Model
from pipeline.categorize.records import Category, Example, Item, Recipe, Task
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

METHODS = classic.registry(OURS)
DEFAULT = Recipe()


def train(
    task: Task,
    encoders: Encoders,
    examples: Sequence[Example] = (),
    *,
    recipe: Recipe = DEFAULT,
    unlabelled: Sequence[Item] = (),
    rules: Mapping[str, str | None] | None = None,
    shipped: bool = True,
) -> Model:
    """Fit a model to the editor's `examples` and to what `unlabelled` articles say of their own sections.

    Examples of a category that the task no longer has are passed over. Without `shipped`, nothing but the
    examples counts, and their labels are the categories. `rules` gives the editor's words, each with its
    label, or with None where it must not decide.
    """
    if not shipped:
        labels = sorted({example.label for example in examples})
        task = replace(task, categories=tuple(Category(label, label) for label in labels))
    if not task.categories:
        lacking = "categories" if shipped else "labelled items to learn from"
        raise UnusableInputError(f"The task {task.id!r} has no {lacking}.")
    usable = [example for example in examples if example.label in task.labels]
    resources = Resources(task, encoders, unlabelled, shipped)
    estimator = _build(recipe, resources)
    if shipped and len({example.label for example in usable}) < 2:
        estimator = _build(DEFAULT, resources)  # the others know nothing but the labels
    estimator = _with_rules(estimator, task, rules or {})
    return Model(task, estimator.fit([e.item for e in usable], [e.label for e in usable]))


def _build(recipe: Recipe, resources: Resources) -> Categorizer:
    if recipe.method not in METHODS:
        raise UnusableInputError(f"There is no method {recipe.method!r}. Choose from: {', '.join(METHODS)}.")
    estimator = METHODS[recipe.method](resources)
    if isinstance(estimator, Method):
        return estimator.set_params(**recipe.options)
    if recipe.options:
        raise UnusableInputError(f"The method {recipe.method!r} has no options.")
    return estimator


def _with_rules(estimator: Categorizer, task: Task, rules: Mapping[str, str | None]) -> Categorizer:
    added = {word: label for word, label in rules.items() if label in task.labels and label}
    if rules and isinstance(estimator, Rules):
        return estimator.set_params(added=added, struck=[word for word in rules if rules[word] is None])
    if added:
        return _EditorsRules(
            Context(task, (), {"chosen": lambda: estimator}), "chosen", sys.maxsize, added=added
        )
    return estimator


class _EditorsRules(Rules):
    """Learns no rules of its own, and so needs no labels."""

    def fit(self, X: Sequence[Item], y: Sequence[str]) -> Self:
        self.classes_ = np.array([], np.str_)
        self._fit(list(X), np.asarray(y, np.str_))
        return self
