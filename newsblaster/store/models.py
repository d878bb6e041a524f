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
        [number] = archive.column(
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
            set_in_use(archive, number)
    return int(number)


def set_in_use(archive: Archive, number: int) -> None:
    with archive.transaction():
        archive.db.execute(
            "UPDATE models SET in_use = 0 WHERE task = (SELECT task FROM models WHERE id = ?)", (number,)
        )
        archive.db.execute("UPDATE models SET in_use = 1 WHERE id = ?", (number,))


def rename_category(archive: Archive, task: str, former: str, present: str) -> None:
    """So that an earlier model, if it is restored, still has those labels."""
    archive.db.execute(
        """UPDATE models SET labels = (
            SELECT json_group_object(key, iif(value = :former, :present, value)) FROM json_each(labels)
        ) WHERE task = :task AND instr(labels, :quoted)""",
        {"task": task, "former": former, "present": present, "quoted": json.dumps(former)},
    )


def get_history(archive: Archive) -> list[StoredModel]:
    """Oldest first."""
    return _models(archive, "1")


def get_in_use(archive: Archive, task: str) -> StoredModel | None:
    return next(iter(_models(archive, "task = ? AND in_use", task)), None)


def get_tasks_in_use(archive: Archive) -> list[str]:
    return archive.column("SELECT task FROM models WHERE in_use")


def get_training_labels(archive: Archive, number: int) -> dict[str, str]:
    return dict(json.loads(archive.value("SELECT labels FROM models WHERE id = ?", number)))


def get_last_training_key(archive: Archive, task: str) -> str | None:
    training_key: str | None = archive.value(
        "SELECT training_key FROM models WHERE task = ? ORDER BY id DESC", task
    )
    return training_key


def _models(archive: Archive, condition: str, *parameters: object) -> list[StoredModel]:
    rows = archive.db.execute(
        f"""SELECT id, task, created, training_key, method, options, report, rivals,
            adopted, in_use, label_count
        FROM models WHERE {condition} ORDER BY id""",
        parameters,
    )
    return [StoredModel(**parse_json_columns(row, "options", "report", "rivals")) for row in rows]
