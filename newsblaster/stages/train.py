"""Trains a model for each task whose labels or settings changed, and uses it if it passes its tests."""

import json
from collections.abc import Collection, Mapping
from dataclasses import astuple
from importlib.metadata import version
from itertools import chain

from newsblaster.config.tasks import GENRE_IS_TAKEN, TaskSettings
from newsblaster.errors import InputError
from newsblaster.identifiers import to_id
from newsblaster.stages.context import RunContext
from newsblaster.stages.fitting import MAX_UNTOUCHED_SAMPLES, get_fitter, get_still_accepted
from newsblaster.stages.model_outcomes import format_outcome
from newsblaster.store import (
    classification_queue,
    effective_labels,
    labels,
    models,
    rules,
    samples,
    task_renames,
)
from newsblaster.store.categories import apply_renames
from newsblaster.store.models import NewModel, StoredModel
from pipeline.classify.records import Task
from pipeline.files import content_key


def train_models(context: RunContext, subjects: Collection[str] = ("story", "photo")) -> None:
    archive, config = context.archive, context.config
    _rename_photo_tasks(context)
    for removed in set(models.get_tasks_in_use(archive)) - config.tasks.keys():
        effective_labels.delete_task(archive, removed)
    apply_renames(archive, config)
    accepted = labels.get_accepted(archive, config.tasks)
    for task in config.tasks.values():
        if task.subject in subjects:
            is_trained = _train(context, task, models.without_declined(archive, task.id, accepted[task.id]))
            latest = models.get_latest(archive, task.id)
            if latest and latest.report and (is_trained or latest.is_waiting):
                context.stats.training[task.id] = format_outcome(archive, latest, task)


def _rename_photo_tasks(context: RunContext) -> None:
    """Follows each task's `formerly`, which also frees the id `genre` if a user's photo task had it."""
    archive, config = context.archive, context.config
    new_ids = {to_id(old): task for task in config.tasks if (old := config.settings_of(task).formerly)}
    for old_id in {*new_ids, "genre"}:
        is_free = old_id == "genre" or old_id not in config.tasks
        if not (is_free and task_renames.has_classified_photos(archive, old_id)):
            continue
        if old_id not in new_ids and config.settings_of(old_id) != TaskSettings():
            raise InputError(f"{config.path}: {GENRE_IS_TAKEN}")
        with archive.transaction():
            if old_id in new_ids:
                task_renames.rename_photo_task(archive, old_id, new_ids[old_id])
            effective_labels.delete_task(archive, old_id)


def _train(context: RunContext, task: Task, accepted: Mapping[str, str]) -> bool:
    """Returns whether a new model was called for."""
    archive, config = context.archive, context.config
    configured = config.settings_of(task.id).method_spec
    settings_key = _digest(
        version("newsblaster"),
        astuple(task),
        configured and astuple(configured),
        config.models.text,
        config.models.image,
    )
    labels_key = _digest(sorted(accepted.items()), rules.get_by_task(archive, task.id))
    training_key = f"{settings_key}/{labels_key}"
    current, latest = models.get_in_use(archive, task.id), models.get_latest(archive, task.id)
    last_key = latest.training_key if current and latest else ""
    if last_key == training_key:
        return False
    same_settings, same_labels = last_key.startswith(settings_key), last_key.endswith(labels_key)
    if current and not same_settings and configured not in (None, current.spec):
        current = None  # the config now names another method, which needs no approval
    # New settings alone do not reopen the choice of an earlier model over the latest.
    keeps_earlier = bool(current and same_labels and not current.is_latest)
    incumbent = None if same_labels else current
    model = None if keeps_earlier else _select_model(context, task, training_key, accepted, incumbent)
    with archive.transaction():
        if model:
            models.add(archive, model, context.now)
        elif latest:
            models.set_training_key(archive, latest.id, training_key)
        # An old article's genre would change no edition, so only `train --all` classifies it.
        everything = not same_settings and task.subject != "article"
        classification_queue.requeue(archive, task.subject, everything=everything)
    return bool(model)


def _select_model(
    context: RunContext,
    task: Task,
    training_key: str,
    accepted: Mapping[str, str],
    current: StoredModel | None,
) -> NewModel:
    from pipeline.classify.selection import CurrentModel, select_model

    examples = samples.get_labelled(context.archive, task, accepted)
    learned = get_still_accepted(context, current, accepted) if current else {}
    known = frozenset(chain(*(examples.get(item, []) for item in learned)))
    activity = f"Training the {task.name.lower()} classifier"
    context.progress(activity, 0, bool(examples))
    selection = select_model(
        task,
        get_fitter(context, task),
        list(chain(*examples.values())),
        samples.get_untouched(context.archive, task, MAX_UNTOUCHED_SAMPLES),
        configured=context.config.settings_of(task.id).method_spec,
        current=CurrentModel(current.spec, known) if current else None,
    )
    context.progress(activity, 1, 1)
    targets = selection.sweeping_change.targets if selection.sweeping_change else set()
    disputed = [item for item, label in accepted.items() if label in targets and item not in learned]
    return NewModel(task.id, training_key, accepted, selection, disputed)


def _digest(*parts: object) -> str:
    """Hashes plain values, so that the stored key does not depend on the names of classes or fields."""
    return content_key(json.dumps(parts, sort_keys=True, default=str).encode())[:12]
