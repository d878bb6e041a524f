"""Imports a file of labels: all of it, or else nothing, with every wrong row named."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from newsblaster.errors import InputError
from newsblaster.formats.rows import RowError, name_file, read_rows_with_faults
from newsblaster.labelling.conflicts import effects_of
from newsblaster.labelling.decisions import add_editor_labels, hand_back, transaction
from newsblaster.labelling.label_rows import REQUIRED_COLUMNS, RowRequest, parse_row
from newsblaster.labelling.validation import ProposedLabel, get_effects, get_question
from newsblaster.store import labels, labels_in_force
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task

MAX_EXPLAINED = 100  # different faults. The rows that have further ones are only listed
REMOVED = "(removed)"  # a removal's answer, which is no category's id

Faults = defaultdict[str, list[int]]  # the lines that each message is about


class ImportResult(NamedTuple):
    added: int
    removed: int
    unchanged: int  # rows
    label_ids: list[int]  # of the decisions that were made


def import_labels(archive: Archive, tasks: Mapping[str, Task], file: Path) -> ImportResult:
    rows = read_rows_with_faults(file, *REQUIRED_COLUMNS)
    requests, faults = [], Faults(list)
    for row in sorted(rows, key=lambda row: row.text("decided")):
        try:
            if request := parse_row(archive, tasks, row):
                requests.append(request)
        except InputError as error:
            faults[error.cause if isinstance(error, RowError) else str(error)].append(row.line)
    requests = _settle_conflicts(tasks, requests, faults)
    if faults:
        raise InputError(_describe(file, faults))

    with transaction(archive, (request.label for request in requests)):
        given = [each.label for each in requests if not (each.removes or _is_settled(archive, tasks, each))]
        removed, replaced = _find_removals(archive, tasks, requests)
        handed_back = hand_back(archive, tasks, removed + replaced)
        added = add_editor_labels(archive, tasks, given)
    unchanged = len(rows) - len(added) - len(removed)
    return ImportResult(len(added), len(removed + replaced), unchanged, handed_back + added)


def _is_settled(archive: Archive, tasks: Mapping[str, Task], request: RowRequest) -> bool:
    """Returns whether a row is as it was exported, and the archive has that decision or a later one."""
    if not (request.is_unedited and request.row.text("original")):
        return False
    questions = effects_of(tasks, request.label).keys()
    decided = labels.get_ever_accepted_of(archive, request.label.item)
    return any(questions & effects_of(tasks, label).keys() for label in decided)


def _settle_conflicts(
    tasks: Mapping[str, Task], requests: list[RowRequest], faults: Faults
) -> list[RowRequest]:
    """Drops an unedited row that an edit in another task overrides, as a new event does its subcategory.

    Any other conflict is a fault, except among rows that say when they were decided, where the latest wins.
    """
    answers: dict[tuple[str, str], tuple[str, RowRequest]] = {}
    kept = []
    for request in sorted(
        requests, key=lambda request: request.is_unedited and not request.row.text("decided")
    ):
        item, question = get_question(tasks, request.label)
        effects = {question: REMOVED} if request.removes else get_effects(tasks, request.label)
        for question, answer in effects.items():
            other, rival = answers.get((item, question), (answer, request))
            if other == answer or request.row.text("decided"):
                continue
            if not request.is_unedited or rival.is_unedited or rival.label.task == request.label.task:
                message = f'{item} is "{answer}" here, but "{other}" on line {rival.row.line}. Keep one.'
                faults[message].append(request.row.line)
            break
        else:
            answers |= {(item, question): (answer, request) for question, answer in effects.items()}
            kept.append(request)
    return kept


def _find_removals(
    archive: Archive, tasks: Mapping[str, Task], requests: list[RowRequest]
) -> tuple[list[ProposedLabel], list[ProposedLabel]]:
    """Returns the labels in force that rows remove, and those that rows replace and no other row keeps."""
    answered = {get_question(tasks, request.label) for request in requests}
    removed = {(get_question(tasks, each.label), each.label.task) for each in requests if each.removes}
    replaced = {old for *_, old in requests if old and get_question(tasks, old) not in answered}
    if not removed and not replaced:
        return [], []
    in_force = [ProposedLabel(*label[:3]) for label in labels_in_force.get_all(archive, tasks)]
    return (
        [label for label in in_force if (get_question(tasks, label), label.task) in removed],
        [label for label in in_force if label in replaced],
    )


def _describe(file: Path, faults: Faults) -> str:
    messages = sorted(faults.items(), key=lambda fault: min(fault[1]))
    if others := [line for _, lines in messages[MAX_EXPLAINED:] for line in lines]:
        messages[MAX_EXPLAINED:] = [("wrong as well.", others)]
    listed = (f"{name_file(file)}, {_name_lines(lines)}: {message}" for message, lines in messages)
    return "\n".join([*listed, "Nothing was imported."])


def _name_lines(lines: list[int]) -> str:
    """Returns "line 3" or "lines 3, 5-9"."""
    runs = (
        [line for _, line in run] for _, run in groupby(enumerate(sorted(lines)), lambda at: at[1] - at[0])
    )
    named = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"lines {named}" if lines[1:] else f"line {named}"
