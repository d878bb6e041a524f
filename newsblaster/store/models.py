"""Each task's models, past and present."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from newsblaster.store.archive import Archive, parse_json_columns, to_timestamp
from pipeline.classify.records import LabelBias, MethodSpec, Move, SweepingChange

if TYPE_CHECKING:
    from pipeline.classify.selection import ModelSelection


@dataclass(frozen=True)
class StoredModel:
    id: int
    task: str
    created: str
    training_key: str
    method: str
    options: dict[str, Any]
    label_count: int
    report: dict[str, Any] | None  # the fields of `pipeline.classify.evaluation.EvaluationReport`
    rivals: dict[str, float]
    label_bias: LabelBias
    held_change: SweepingChange | None
    disputed: list[str]  # the items whose labels are behind that change
    adopted: bool  # whether it has ever been in use
    declined: bool
    in_use: bool
    is_latest: bool

    @property
    def spec(self) -> MethodSpec:
        return MethodSpec(self.method, self.options)

    @property
    def accuracy(self) -> float | None:
        """The accuracy in cross-validation, if the labels can show it."""
        return self.report["accuracy"] if self.report and not self.label_bias else None

    @property
    def is_waiting(self) -> bool:
        """Whether the editor has yet to approve or decline it."""
        return bool(self.held_change and self.is_latest and not self.adopted and not self.declined)

    @property
    def status(self) -> str:
        if self.adopted:
            return "in use" if self.in_use else ""
        return "declined" if self.declined else "held back" if self.held_change else "did worse"


@dataclass(frozen=True)
class NewModel:
    task: str
    training_key: str
    labels: Mapping[str, str]
    selection: "ModelSelection"
    disputed: Sequence[str]


def add(archive: Archive, model: NewModel, now: datetime) -> None:
    selection = model.selection
    report = selection.report and asdict(selection.report)
    change = selection.sweeping_change and asdict(selection.sweeping_change) | {"disputed": model.disputed}
    as_json = map(json.dumps, (selection.spec.options, model.labels, report, selection.accuracies, change))
    with archive.transaction():
        [model_id] = archive.column(
            """INSERT INTO models (
                task, created, training_key, method, label_count, label_bias,
                options, labels, report, rivals, held_change, adopted, in_use
            ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0) RETURNING id""",
            *(model.task, to_timestamp(now), model.training_key, selection.spec.method),
            *(len(model.labels), selection.label_bias, *as_json),
        )
        if selection.replaces_current:
            set_in_use(archive, model_id)


def set_in_use(archive: Archive, model_id: int) -> None:
    with archive.transaction():
        archive.db.execute(
            "UPDATE models SET in_use = 0 WHERE task = (SELECT task FROM models WHERE id = ?)", (model_id,)
        )
        archive.db.execute(
            "UPDATE models SET in_use = 1, adopted = 1, declined = 0 WHERE id = ?", (model_id,)
        )


def decline(archive: Archive, model_id: int) -> None:
    archive.db.execute("UPDATE models SET declined = 1 WHERE id = ?", (model_id,))


def set_training_key(archive: Archive, model_id: int, training_key: str) -> None:
    archive.db.execute("UPDATE models SET training_key = ? WHERE id = ?", (training_key, model_id))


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


def get_latest(archive: Archive, task: str) -> StoredModel | None:
    return next(iter(_select(archive, "task = ? AND is_latest", task)), None)


def get_tasks_in_use(archive: Archive) -> list[str]:
    return archive.column("SELECT task FROM models WHERE in_use")


def get_training_labels(archive: Archive, model_id: int) -> dict[str, str]:
    return dict(json.loads(archive.value("SELECT labels FROM models WHERE id = ?", model_id)))


def without_declined(archive: Archive, task: str, labels: Mapping[str, str]) -> dict[str, str]:
    """Leaves out the labels behind the changes that the editor has declined."""
    declined: set[tuple[str, str]] = set()
    for model in _select(archive, "task = ? AND declined", task):
        training_labels = get_training_labels(archive, model.id)
        declined.update((item, training_labels[item]) for item in model.disputed)
    return {item: label for item, label in labels.items() if (item, label) not in declined}


def _select(archive: Archive, condition: str, *parameters: object) -> list[StoredModel]:
    rows = archive.db.execute(
        f"""SELECT id, task, created, training_key, method, options, report, rivals, label_bias, held_change,
            adopted, declined, in_use, label_count,
            id IN (SELECT max(id) FROM models GROUP BY task) AS is_latest
        FROM models WHERE {condition} ORDER BY id""",
        parameters,
    )
    return [
        _to_model(**parse_json_columns(row, "options", "report", "rivals", "held_change")) for row in rows
    ]


def _to_model(held_change: dict[str, Any] | None, **fields: Any) -> StoredModel:
    if not held_change:
        return StoredModel(**fields, held_change=None, disputed=[])
    change = SweepingChange(held_change["compared"], [Move(**move) for move in held_change["moves"]])
    return StoredModel(**fields, held_change=change, disputed=held_change["disputed"])
