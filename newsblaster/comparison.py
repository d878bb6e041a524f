"""Tries categorizing methods side by side, on the archive's labels or on a file's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from newsblaster.config.tasks import find_task, known_label
from newsblaster.errors import InputError
from newsblaster.files.items import examples_in, task_of
from newsblaster.stages.training import fitter
from newsblaster.stages.work import Work
from newsblaster.store import items, labels
from pipeline.categorize.choice import Fit
from pipeline.categorize.evaluation import Report, Split, folds, try_out
from pipeline.categorize.model import Model
from pipeline.categorize.records import METHOD_NAMES, Example, Recipe, Task
from pipeline.categorize.training import train
from pipeline.encoders import Encoders
from pipeline.progress import Progress

PICTURE_METHODS = {"color", "sift-vlad", "confident-image"}


def compare_on_file(
    task_name: str,
    recipes: Sequence[Recipe],
    file: Path,
    test: Path | None,
    encoders: Encoders,
    progress: Progress,
) -> dict[str, Report]:
    examples = examples_in(file)
    task = task_of(task_name, examples)

    def fit(recipe: Recipe, training: Sequence[Example]) -> Model:
        return train(task, encoders, training, recipe=recipe, shipped=False)

    splits = [(examples, examples_in(test, like=examples))] if test else folds(examples)
    if not all(training for training, _ in splits):
        raise InputError(f"The rows of {file} are all of one story. Add others, or give a file to --test.")
    return _compare(fit, recipes or _fitting(examples), splits, progress)


def compare_on_archive(
    work: Work, task_name: str, recipes: Sequence[Recipe], test: Path | None
) -> dict[str, Report]:
    task = find_task(work.config.tasks, task_name)
    accepted = labels.in_force(work.archive, work.config.tasks)[task.id]
    if len(set(accepted.values())) < 2:
        raise InputError(
            f"The archive needs accepted labels in two categories of {task.id}. Or give a file of labels."
        )
    examples = list(chain(*items.examples(work.archive, task, accepted).values()))
    splits = [(examples, _examples_for(task, test))] if test else folds(examples)
    return _compare(fitter(work, task), recipes or _fitting(examples), splits, work.progress)


def _examples_for(task: Task, file: Path) -> list[Example]:
    """A file may give a label by its id or as it is shown."""
    return [replace(example, label=known_label(task, example.label)) for example in examples_in(file)]


def _compare(
    fit: Fit, recipes: Sequence[Recipe], splits: Sequence[Split], progress: Progress
) -> dict[str, Report]:
    reports = {}
    for done, recipe in enumerate(recipes):
        progress("Comparing methods", done, len(recipes))
        reports[recipe.method] = try_out(partial(fit, recipe), splits).report()
    progress("Comparing methods", len(recipes), len(recipes))
    return reports


def _fitting(examples: Sequence[Example]) -> list[Recipe]:
    """The methods that have something to go by."""
    has_words = any(case.item.title or case.item.text or case.item.caption for case in examples)
    has_pictures = any(case.item.image for case in examples)
    return [
        Recipe(name)
        for name in METHOD_NAMES
        if name == Recipe().method or (has_pictures if name in PICTURE_METHODS else has_words)
    ]
