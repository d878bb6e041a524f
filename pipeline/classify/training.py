"""Fits a task's model with a given method."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Self

import numpy as np

from pipeline.classify.classic.base import ClassifierContext
from pipeline.classify.classic.rules import RulesClassifier
from pipeline.classify.model import TaskModel
from pipeline.classify.protocols import Classifier
from pipeline.classify.records import Category, LabelledSample, MethodSpec, Sample, Task, group_by_item
from pipeline.classify.registry import TrainingResources, build_classifier
from pipeline.encoders import Encoders
from pipeline.errors import UnusableInputError

DEFAULT_SPEC = MethodSpec()


def train(
    task: Task,
    encoders: Encoders,
    labelled_samples: Sequence[LabelledSample] = (),
    *,
    spec: MethodSpec = DEFAULT_SPEC,
    unlabelled: Sequence[Sample] = (),
    rules: Mapping[str, str | None] | None = None,
    use_prior: bool = True,
) -> TaskModel:
    """Fits a model to the editor's labels and to the publishers' sections of the `unlabelled` articles.

    Samples of a category that the task no longer has are skipped. If `use_prior` is false, only the labelled
    samples count, and their labels become the categories. `rules` maps each of the editor's words to its
    label, or to None if the word must not decide.
    """
    if not use_prior:
        labels = sorted({labelled.label for labelled in labelled_samples})
        task = replace(task, categories=tuple(Category(label, label) for label in labels))
    if not task.categories:
        missing = "categories" if use_prior else "labelled items to learn from"
        raise UnusableInputError(f"The task {task.id!r} has no {missing}.")
    return fit(TrainingResources(task, encoders, unlabelled, use_prior), rules or {}, spec, labelled_samples)


def fit(
    resources: TrainingResources,
    rules: Mapping[str, str | None],
    spec: MethodSpec,
    labelled_samples: Sequence[LabelledSample],
) -> TaskModel:
    """Fits a model as `train` does. Models with the same `resources` share the work that needs no labels."""
    task = resources.task
    usable = [
        labelled
        for labelled in chain(*group_by_item(task, labelled_samples))
        if labelled.label in task.labels
    ]
    samples, labels = [labelled.sample for labelled in usable], [labelled.label for labelled in usable]
    classifier = build_classifier(spec, resources)
    if resources.use_prior and len(set(labels)) < 2:
        classifier = build_classifier(DEFAULT_SPEC, resources)  # the other methods know only their labels
    return TaskModel(task, _add_editor_rules(classifier, task, rules).fit(samples, labels))


def _add_editor_rules(classifier: Classifier, task: Task, rules: Mapping[str, str | None]) -> Classifier:
    added = {word: label for word, label in rules.items() if label in task.labels and label}
    if rules and isinstance(classifier, RulesClassifier):
        return classifier.set_params(added=added, struck=[word for word in rules if rules[word] is None])
    if added:
        context = ClassifierContext(task, (), {"wrapped": lambda: classifier})
        return _EditorRulesClassifier(context, fallback="wrapped", count=sys.maxsize, added=added)
    return classifier


class _EditorRulesClassifier(RulesClassifier):
    """Applies the editor's rules and learns none of its own, so it needs no labels."""

    def fit(self, X: Sequence[Sample], y: Sequence[str]) -> Self:
        self.classes_ = np.array([], np.str_)
        self._fit(list(X), np.asarray(y, np.str_))
        return self
