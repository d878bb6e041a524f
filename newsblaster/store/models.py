"""Each task's models, past and present."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from newsblaster.store.archive import Archive, parse_json_columns, to_timestamp


@dataclass(frozen=True)
class StoredModel:
    id: int
    task: str
    created: str
    training_key: str
    method: str
    options: dict[str, Any]
    label_count: int
    report: dict[str, Any] | None  # the fields of `pipeline.classify.evaluation.Report`
    rivals: dict[str, float]
    adopted: bool
    in_use: bool


@dataclass(frozen=True)
class NewModel:
    task: str
    training_key: str
    method: str
    options: Mapping[str, Any]
    labels: Mapping[str, str]
    report: Mapping[str, Any] | None
    rivals: Mapping[str, float]
    adopted: bool


def add(archive: Archive, model: NewModel, now: datetime) -> int:
    as_json = (json.dumps(part) for part in (model.options, model.labels, model.report, model.rivals))
    with archive.transaction():
        [model_id] = archive.column(
            """INSERT INTO models (
                task, created, training_key, method, adopted, in_use, label_count,
                options, labels, report, rivals
            ) VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?) RETURNING id""",
            *(
                model.task,
                to_timestamp(now),
                model.training_key,
                model.method,
                model.adopted,
                len(model.labels),
                *as_json,
            ),
        )
        if model.adopted:
            set_in_use(archive, model_id)
    return int(model_id)


def set_in_use(archive: Archive, model_id: int) -> None:
    with archive.transaction():
        archive.db.execute(
            "UPDATE models SET in_use = 0 WHERE task = (SELECT task FROM models WHERE id = ?)", (model_id,)
        )
        archive.db.execute("UPDATE models SET in_use = 1 WHERE id = ?", (model_id,))


def rename_category(archive: Archive, task: str, old_id: str, new_id: str) -> None:
    """Renames a category in every model's training labels, so that a restored model still has them."""
    archive.db.execute(
        """UPDATE models SET labels = (
            SELECT json_group_object(key, iif(value = :old_id, :new_id, value)) FROM json_each(labels)
        ) WHERE task = :task AND instr(labels, :quoted)""",
        {"task": task, "old_id": old_id, "new_id": new_id, "quoted": json.dumps(old_id)},
    )


def get_history(archive: Archive) -> list[StoredModel]:
    """Returns every model, oldest first."""
    return _select(archive, "1")


def get_in_use(archive: Archive, task: str) -> StoredModel | None:
    return next(iter(_select(archive, "task = ? AND in_use", task)), None)


def get_tasks_in_use(archive: Archive) -> list[str]:
    return archive.column("SELECT task FROM models WHERE in_use")


def get_training_labels(archive: Archive, model_id: int) -> dict[str, str]:
    return dict(json.loads(archive.value("SELECT labels FROM models WHERE id = ?", model_id)))


def get_last_training_key(archive: Archive, task: str) -> str | None:
    training_key: str | None = archive.value(
        "SELECT training_key FROM models WHERE task = ? ORDER BY id DESC", task
    )
    return training_key


def _select(archive: Archive, condition: str, *parameters: object) -> list[StoredModel]:
    rows = archive.db.execute(
        f"""SELECT id, task, created, training_key, method, options, report, rivals,
            adopted, in_use, label_count
        FROM models WHERE {condition} ORDER BY id""",
        parameters,
    )
    return [StoredModel(**parse_json_columns(row, "options", "report", "rivals")) for row in rows]
