"""Trains a model for each task on the editor's labels, and files what that model has not yet seen."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import version
from typing import TYPE_CHECKING

from newsblaster.stages.batches import in_batches
from newsblaster.stages.work import Work
from newsblaster.store import filings, items, labels
from pipeline.categorize.records import Example, Task

if TYPE_CHECKING:
    from pipeline.categorize.model import Model

WEAKLY_LABELLED = 3000  # the latest articles, whose publishers' sections are learned from


def categorize(work: Work) -> None:
    archive, tasks = work.archive, work.config.tasks
    filings.drop_other_tasks(archive, tasks)
    for task_id, settings in work.config.task_settings.items():
        for former, present in settings.renamed.items():
            labels.rename(archive, task_id, former, present)
    accepted = labels.in_force(archive, tasks)
    for task in tasks.values():
        stamp = _stamp(work, task, accepted[task.id])
        if not (due := filings.unpredicted(archive, task, stamp)):
            continue
        model = _train(work, task, accepted[task.id])
        for batch in in_batches(due, 1000, f"Sorting by {task.name.lower()}", work.progress):
            groups = items.describe(archive, task, batch)
            predictions = dict(zip(groups, model.predict_groups(list(groups.values())), strict=True))
            with archive.transaction():
                filings.save_predictions(archive, task, stamp, predictions)
                filings.refile(archive, tasks, batch)


def _stamp(work: Work, task: Task, accepted: Mapping[str, str]) -> str:
    """Changes with whatever should refile the whole archive. A night's weak labels do not."""
    config = work.config
    recipe = (
        version("newsblaster"),
        task,
        config.settings_of(task.id),
        config.models,
        sorted(accepted.items()),
    )
    return hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]


def _train(work: Work, task: Task, accepted: Mapping[str, str]) -> "Model":
    from pipeline.categorize.model import train

    described = items.describe(work.archive, task, list(accepted))
    examples = [Example(item, accepted[key], key) for key, group in described.items() for item in group]
    unlabelled = items.recent_articles(work.archive, WEAKLY_LABELLED) if task.subject == "story" else []
    method = work.config.settings_of(task.id).method
    return train(task, work.encoders, examples, unlabelled=unlabelled, method=method)
