"""Tries categorizing methods side by side, on the archive's labels or on a file's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from newsblaster.batch.classify import read_labelled_samples, task_of
from newsblaster.config.tasks import require_label, require_task
from newsblaster.errors import InputError
from newsblaster.stages.context import RunContext
from newsblaster.stages.train import make_fitter
from newsblaster.store import labels, samples
from pipeline.classify.evaluation import EvaluationReport, Split, predict_held_out, split_into_folds
from pipeline.classify.model import TaskModel
from pipeline.classify.records import METHOD_NAMES, LabelledSample, MethodSpec, Task
from pipeline.classify.selection import FitFunction
from pipeline.classify.training import train
from pipeline.encoders import Encoders
from pipeline.progress import Progress

PICTURE_METHODS = {"color", "sift-vlad", "confident-image"}


def compare_on_file(
    task_name: str,
    recipes: Sequence[MethodSpec],
    file: Path,
    test: Path | None,
    encoders: Encoders,
    progress: Progress,
) -> dict[str, EvaluationReport]:
    examples = read_labelled_samples(file)
    task = task_of(task_name, examples)

    def fit(recipe: MethodSpec, training: Sequence[LabelledSample]) -> TaskModel:
        return train(task, encoders, training, spec=recipe, use_prior=False)

    splits = [(examples, read_labelled_samples(test, like=examples))] if test else split_into_folds(examples)
    if not all(training for training, _ in splits):
        raise InputError(f"The rows of {file} are all of one story. Add others, or give a file to --test.")
    return _compare(fit, recipes or _fitting(examples), splits, progress)


def compare_on_archive(
    context: RunContext, task_name: str, recipes: Sequence[MethodSpec], test: Path | None
) -> dict[str, EvaluationReport]:
    task = require_task(context.config.tasks, task_name)
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    if len(set(accepted.values())) < 2:
        raise InputError(
            f"The archive needs accepted labels in two categories of {task.id}. Or give a file of labels."
        )
    examples = list(chain(*samples.get_labelled(context.archive, task, accepted).values()))
    splits = [(examples, _examples_for(task, test))] if test else split_into_folds(examples)
    return _compare(make_fitter(context, task), recipes or _fitting(examples), splits, context.progress)


def _examples_for(task: Task, file: Path) -> list[LabelledSample]:
    """A file may give a label by its id or as it is shown."""
    return [
        replace(example, label=require_label(task, example.label)) for example in read_labelled_samples(file)
    ]


def _compare(
    fit: FitFunction, recipes: Sequence[MethodSpec], splits: Sequence[Split], progress: Progress
) -> dict[str, EvaluationReport]:
    reports = {}
    for done, recipe in enumerate(recipes):
        progress("Comparing methods", done, len(recipes))
        reports[recipe.method] = predict_held_out(partial(fit, recipe), splits).report()
    progress("Comparing methods", len(recipes), len(recipes))
    return reports


def _fitting(examples: Sequence[LabelledSample]) -> list[MethodSpec]:
    """The methods that have something to go by."""
    has_words = any(case.sample.title or case.sample.text or case.sample.caption for case in examples)
    has_pictures = any(case.sample.image for case in examples)
    return [
        MethodSpec(name)
        for name in METHOD_NAMES
        if name == MethodSpec().method or (has_pictures if name in PICTURE_METHODS else has_words)
    ]
