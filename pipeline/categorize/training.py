"""Fits a task's model by a recipe."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Self

import numpy as np

from pipeline.categorize.classic.method import Context
from pipeline.categorize.classic.rules import Rules
from pipeline.categorize.methods import Categorizer, Resources, build
from pipeline.categorize.model import Model
from pipeline.categorize.records import Category, Example, Item, Recipe, Task, decisions
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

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
    return fit(Resources(task, encoders, unlabelled, shipped), rules or {}, recipe, examples)


def fit(
    resources: Resources, rules: Mapping[str, str | None], recipe: Recipe, examples: Sequence[Example]
) -> Model:
    """As `train`. Models that are given the same `resources` share the work that needs no labels."""
    task = resources.task
    usable = [example for example in chain(*decisions(task, examples)) if example.label in task.labels]
    estimator = build(recipe, resources)
    if resources.shipped and len({example.label for example in usable}) < 2:
        estimator = build(DEFAULT, resources)  # the others know nothing but the labels
    estimator = _with_rules(estimator, task, rules)
    return Model(task, estimator.fit([e.item for e in usable], [e.label for e in usable]))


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
