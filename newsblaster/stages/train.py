"""Trains a new model for each task whose labels or settings changed, and uses it unless it is worse."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, astuple
from functools import partial
from importlib.metadata import version
from itertools import chain
from typing import TYPE_CHECKING

from newsblaster.config.tasks import GENRE_IS_TAKEN, TaskSettings
from newsblaster.errors import InputError
from newsblaster.identifiers import to_id
from newsblaster.stages.context import RunContext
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
from pipeline.classify.records import MethodSpec, Task
from pipeline.files import content_key

if TYPE_CHECKING:
    from pipeline.classify.classic.rules import Rule
    from pipeline.classify.model import TaskModel
    from pipeline.classify.selection import FitFunction, ModelSelection

MAX_RECENT_SAMPLES = 3000  # the latest articles, whose publishers' sections are learned from
MAX_UNLABELLED_SAMPLES = 300


def train_models(context: RunContext, subjects: Collection[str] = ("story", "photo")) -> None:
    archive, config = context.archive, context.config
    _rename_photo_tasks(context)
    for removed in set(models.get_tasks_in_use(archive)) - config.tasks.keys():
        effective_labels.delete_task(archive, removed)
    apply_renames(archive, config)
    accepted = labels.get_accepted(archive, config.tasks)
    for task in config.tasks.values():
        if task.subject in subjects:
            _train(context, task, accepted[task.id])


def fit_model_in_use(context: RunContext, task: Task) -> "TaskModel":
    stored = models.get_in_use(context.archive, task.id)
    assert stored, "training comes first, and leaves every task a model"
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    examples = samples.get_labelled(context.archive, task, _still_accepted(context, stored, accepted))
    return make_fitter(context, task)(
        MethodSpec(stored.method, stored.options), list(chain(*examples.values()))
    )


def list_rules(context: RunContext, task: Task) -> list[tuple["Rule", bool]]:
    """Returns the editor's rules and those learned from labels, each with whether it is in use."""
    stored = models.get_in_use(context.archive, task.id)
    in_use = stored is not None and stored.method == "rules"
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    examples = list(chain(*samples.get_labelled(context.archive, task, accepted).values()))
    model = make_fitter(context, task)(
        MethodSpec("rules", stored.options if stored and in_use else {}), examples
    )
    return [(rule, rule.added or in_use) for rule in getattr(model.classifier, "rules_", [])]


def make_fitter(context: RunContext, task: Task) -> "FitFunction":
    from pipeline.classify.registry import TrainingResources
    from pipeline.classify.training import fit

    resources = TrainingResources(
        task, context.encoders, samples.get_recent(context.archive, task.subject, MAX_RECENT_SAMPLES)
    )
    return partial(fit, resources, rules.get_by_task(context.archive, task.id))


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


def _train(context: RunContext, task: Task, accepted: Mapping[str, str]) -> None:
    archive, config = context.archive, context.config
    configured = config.settings_of(task.id).method_spec
    settings = _digest(
        version("newsblaster"),
        astuple(task),
        configured and astuple(configured),
        config.models.text,
        config.models.image,
    )
    training_key = f"{settings}/{_digest(sorted(accepted.items()), rules.get_by_task(archive, task.id))}"
    current, previous = (
        models.get_in_use(archive, task.id),
        models.get_last_training_key(archive, task.id) or "",
    )
    if current and previous == training_key:
        return
    same_settings = bool(current) and previous.startswith(settings)
    selection = _select_model(context, task, accepted, current if same_settings else None)
    report, spec = asdict(selection.report) if selection.report else None, selection.spec
    model = NewModel(
        task.id,
        training_key,
        spec.method,
        spec.options,
        accepted,
        report,
        selection.accuracies,
        selection.replaces_current,
    )
    with archive.transaction():
        model_id = models.add(archive, model, context.now)
        # An old article's genre would change no edition, so only `train --all` classifies it.
        everything = not same_settings and task.subject != "article"
        classification_queue.requeue(archive, task.subject, everything=everything)
    if selection.report:
        scores = ", ".join(f"{name} {accuracy:.0%}" for name, accuracy in selection.accuracies.items())
        outcome = "is in use" if selection.replaces_current else "did worse, and is not used"
        context.stats.training[task.id] = (
            f"model {model_id} {outcome} (labels: {len(accepted):,}; right: {scores})"
        )


def _select_model(
    context: RunContext, task: Task, accepted: Mapping[str, str], current: StoredModel | None
) -> "ModelSelection":
    from pipeline.classify.selection import CurrentModel, select_model

    examples = samples.get_labelled(context.archive, task, accepted)
    incumbent = None
    if current:
        known = chain(*(examples.get(item, []) for item in _still_accepted(context, current, accepted)))
        incumbent = CurrentModel(MethodSpec(current.method, current.options), frozenset(known))
    activity = f"Training the {task.name.lower()} classifier"
    context.progress(activity, 0, bool(examples))
    selection = select_model(
        task,
        make_fitter(context, task),
        list(chain(*examples.values())),
        configured=context.config.settings_of(task.id).method_spec,
        current=incumbent,
        unlabelled=samples.get_unlabelled(context.archive, task, MAX_UNLABELLED_SAMPLES),
    )
    context.progress(activity, 1, 1)
    return selection


def _still_accepted(context: RunContext, model: StoredModel, accepted: Mapping[str, str]) -> dict[str, str]:
    """Returns a model's training labels, without those that the editor has since taken back."""
    return dict(sorted(models.get_training_labels(context.archive, model.id).items() & accepted.items()))


def _digest(*parts: object) -> str:
    """Hashes plain values, so that the stored key does not depend on the names of classes or fields."""
    return content_key(json.dumps(parts, sort_keys=True, default=str).encode())[:12]
