"""Compares classification methods on the archive's labels or on a file's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from newsblaster.batch.classify import has_words, read_labelled_samples, task_from_labels
from newsblaster.config.tasks import require_label, require_task
from newsblaster.errors import InputError
from newsblaster.stages.context import RunContext
from newsblaster.stages.fitting import get_examples, get_fitter
from newsblaster.store import labels
from pipeline.classify.evaluation import EvaluationReport, Split, predict_held_out, split_into_folds
from pipeline.classify.model import TaskModel
from pipeline.classify.records import METHOD_NAMES, LabelledSample, MethodSpec, Task
from pipeline.classify.selection import FitFunction
from pipeline.classify.training import train
from pipeline.encoders import Encoders
from pipeline.progress import Progress

IMAGE_METHODS = {"color", "sift-vlad", "confident-image"}


def compare_on_file(
    task_name: str,
    specs: Sequence[MethodSpec],
    file: Path,
    test: Path | None,
    encoders: Encoders,
    progress: Progress,
) -> dict[str, EvaluationReport]:
    labelled = read_labelled_samples(file)
    task = task_from_labels(task_name, labelled)

    def fit(spec: MethodSpec, training: Sequence[LabelledSample]) -> TaskModel:
        return train(task, encoders, training, spec=spec, use_prior=False)

    splits = [(labelled, read_labelled_samples(test, like=labelled))] if test else split_into_folds(labelled)
    if not all(training for training, _ in splits):
        raise InputError(f"The rows of {file} are all of one story. Add others, or give a file to --test.")
    return _compare(fit, specs or _applicable_methods(labelled), splits, progress)


def compare_on_archive(
    context: RunContext, task_name: str, specs: Sequence[MethodSpec], test: Path | None
) -> dict[str, EvaluationReport]:
    task = require_task(context.config.tasks, task_name)
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    if len(set(accepted.values())) < 2:
        raise InputError(
            f"The archive needs accepted labels in two categories of {task.id}. Or give a file of labels."
        )
    labelled = get_examples(context, task, accepted)
    splits = [(labelled, _read_test_samples(task, test))] if test else split_into_folds(labelled)
    return _compare(
        get_fitter(context, task), specs or _applicable_methods(labelled), splits, context.progress
    )


def _read_test_samples(task: Task, file: Path) -> list[LabelledSample]:
    """Reads a file whose labels are given by their ids or by their display names."""
    return [replace(item, label=require_label(task, item.label)) for item in read_labelled_samples(file)]


def _compare(
    fit: FitFunction, specs: Sequence[MethodSpec], splits: Sequence[Split], progress: Progress
) -> dict[str, EvaluationReport]:
    reports = {}
    for done, spec in enumerate(specs):
        progress("Comparing methods", done, len(specs))
        reports[spec.method] = predict_held_out(partial(fit, spec), splits).report()
    progress("Comparing methods", len(specs), len(specs))
    return reports


def _applicable_methods(labelled: Sequence[LabelledSample]) -> list[MethodSpec]:
    """Returns the methods whose kind of input, words or images, the samples have."""
    any_words = any(has_words(item.sample) for item in labelled)
    any_images = any(item.sample.image for item in labelled)
    return [
        MethodSpec(name)
        for name in METHOD_NAMES
        if name == MethodSpec().method or (any_images if name in IMAGE_METHODS else any_words)
    ]
