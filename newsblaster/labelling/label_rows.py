"""The rows of a file of labels: how the labels in force are exported, and what an imported row asks for."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from newsblaster.config.tasks import require_task
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError
from newsblaster.formats.rows import Row
from newsblaster.formats.spreadsheets import unescape
from newsblaster.identifiers import to_id
from newsblaster.labelling.conflicts import CORRECTIONS
from newsblaster.labelling.validation import ProposedLabel, require_item, spell_task, validate_label
from newsblaster.store import labels, labels_in_force, regrouping
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task

REQUIRED_COLUMNS = "item", "task", "label"
COLUMNS = (*REQUIRED_COLUMNS, "remove", "about", "original")
YES = "yes", "y", "x", "true", "1", "remove"
NO = "", "no", "n", "false", "0", "-"


class RowRequest(NamedTuple):
    """A label that a row gives or removes."""

    row: Row
    label: ProposedLabel
    removes: bool = False
    is_unedited: bool = False  # whether the row is as it was exported
    replaces: ProposedLabel | None = None  # the keyword or name that the row had when it was exported


def export_rows(archive: Archive, tasks: Mapping[str, Task]) -> Iterator[dict[str, str]]:
    """Yields a row for each label in force. By its `original` cell, an import knows what was edited."""
    in_force = labels_in_force.get_all(archive, tasks)
    words = labels_in_force.get_words(archive, {label.item for label in in_force})
    for item, task, label, *_ in in_force:
        cells = item, task, label, "", words.get(item, ""), f"{item} {task} {label}"
        yield dict(zip(COLUMNS, cells, strict=True))


def parse_row(archive: Archive, tasks: Mapping[str, Task], row: Row) -> RowRequest | None:
    """Returns None for a row that asks for nothing: one with an empty label, or that was never accepted."""
    if row.fault:
        raise InputError(row.fault)
    typed = ProposedLabel(row.text("item"), row.text("task"), unescape(row.text("label")))
    original = _read_original(row, typed.item)
    if original and _are_equal_numbers(typed.label, original.label):  # a spreadsheet has made 7 of 007
        typed = typed._replace(label=original.label)
    if _asks_removal(row):
        return RowRequest(row, _validate_removal(archive, tasks, typed), removes=True)
    if to_id(row.text("status")) in ("pending", "rejected"):
        return None
    if "label" not in row.fields:
        raise InputError("this row is too short. It needs an item, a task and a label.")
    if not typed.label:
        if typed.task and spell_task(typed.task) not in CORRECTIONS:
            require_task(tasks, typed.task)  # its label may have slipped into this column
        return None
    label = _validate(archive, tasks, typed)
    if original is None:
        return RowRequest(row, label, is_unedited=_is_former_subcategory(archive, tasks, row, label))
    is_replaceable = original.task in CORRECTIONS and original.task not in regrouping.TASKS
    return RowRequest(row, label, False, typed == original, original if is_replaceable else None)


def _read_original(row: Row, item: str) -> ProposedLabel | None:
    """Returns what the row was exported with, unless it has since been copied to another item."""
    parts = unescape(row.text("original")).split(" ", 2)
    return ProposedLabel(*parts) if len(parts) == len(REQUIRED_COLUMNS) and parts[0] == item else None


def _are_equal_numbers(one: str, other: str) -> bool:
    with suppress(ValueError):
        return float(one) == float(other)
    return False


def _asks_removal(row: Row) -> bool:
    if (answer := row.text("remove").lower()) not in YES + NO:
        raise InputError(f'"remove" must be "yes" or empty, not "{answer[:MAX_QUOTED_LENGTH]}".')
    return answer in YES


def _validate(archive: Archive, tasks: Mapping[str, Task], typed: ProposedLabel) -> ProposedLabel:
    """Keeps an accepted correction as it is stored, since it has changed what its words now refer to."""
    if typed.task in CORRECTIONS and _was_accepted(archive, typed):
        return typed
    return validate_label(archive, tasks, *typed)


def _validate_removal(archive: Archive, tasks: Mapping[str, Task], typed: ProposedLabel) -> ProposedLabel:
    """An item has one category in a task, so the row need not say which."""
    if spell_task(typed.task) in CORRECTIONS:
        return _validate(archive, tasks, typed)
    task = require_task(tasks, typed.task)
    return ProposedLabel(require_item(archive, task.subject, typed.item), task.id, "")


def _is_former_subcategory(
    archive: Archive, tasks: Mapping[str, Task], row: Row, label: ProposedLabel
) -> bool:
    """Recognizes an exported subcategory in a file that has no `original` column."""
    is_subcategory = label.task in tasks and tasks[label.task].parent is not None
    return "original" not in row.fields and is_subcategory and _was_accepted(archive, label)


def _was_accepted(archive: Archive, label: ProposedLabel) -> bool:
    return any(
        label == (old.item, old.task, old.label) for old in labels.get_accepted_of(archive, label.item)
    )
