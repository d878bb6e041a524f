"""The editor's decisions on models. Each is safe to repeat, and shows on the site once `train` has run."""

from collections.abc import Mapping

from newsblaster.errors import InputError
from newsblaster.stages.model_outcomes import describe_outcome
from newsblaster.store import classification_queue, models
from newsblaster.store.archive import Archive
from newsblaster.store.models import StoredModel
from pipeline.classify.records import Task


def restore_model(archive: Archive, tasks: Mapping[str, Task], model_id: int) -> Task:
    with archive.transaction():
        _, task = _find(archive, tasks, model_id)
        models.set_in_use(archive, model_id)
        classification_queue.requeue(archive, task.subject)
    return task


def approve_model(archive: Archive, tasks: Mapping[str, Task], model_id: int) -> Task:
    with archive.transaction():
        model, task = _find(archive, tasks, model_id)
        if not model.in_use:
            _require_waiting(model, task)
            restore_model(archive, tasks, model_id)
    return task


def decline_model(archive: Archive, tasks: Mapping[str, Task], model_id: int) -> Task:
    with archive.transaction():
        model, task = _find(archive, tasks, model_id)
        if not model.declined:
            _require_waiting(model, task)
            models.decline(archive, model_id)
    return task


def _find(archive: Archive, tasks: Mapping[str, Task], model_id: int) -> tuple[StoredModel, Task]:
    for model in models.get_history(archive):
        if model.id == model_id and model.task in tasks:
            return model, tasks[model.task]
    raise InputError(f"No task has a model {model_id}. `newsblaster models list` shows them.")


def _require_waiting(model: StoredModel, task: Task) -> None:
    if not model.is_waiting:
        reason = describe_outcome(model, task) if model.is_latest else "A newer one has been trained."
        raise InputError(f"Nothing was changed, as model {model.id} does not wait for a decision. {reason}")
