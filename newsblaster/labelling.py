"""Takes labels from readers and from the editor, by whichever way they come."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from newsblaster.config.tasks import find_label
from newsblaster.errors import InputError, choices
from newsblaster.files.rows import Row
from newsblaster.names import as_id
from newsblaster.store import filings, items, labels
from newsblaster.store.archive import Archive
from pipeline.categorize.records import Task

LONGEST_ECHO = 60  # characters of a wrong value that a message repeats


class Claim(NamedTuple):
    """That an item of the archive belongs in a category of the config."""

    item: str
    task: str
    label: str


def check(archive: Archive, tasks: Mapping[str, Task], item: str, task: str, label: str) -> Claim:
    by_name = {as_id(known.name): known for known in tasks.values()} | dict(tasks)
    if (found := by_name.get(as_id(task))) is None:
        raise InputError(f'"{task[:LONGEST_ECHO]}" is not a task. {choices(task, tasks)}')
    if (category := find_label(found, label)) is None:
        raise InputError(
            f'"{label[:LONGEST_ECHO]}" is not a label of {found.id}. {choices(label, found.labels)}'
        )
    if (present := items.resolve(archive, found, item.strip())) is None:
        raise InputError(f'The archive has no {found.subject} "{item[:LONGEST_ECHO]}".')
    return Claim(present, found.id, category)


def claims_in(archive: Archive, tasks: Mapping[str, Task], rows: Iterable[Row]) -> list[Claim]:
    """Leaves out rows with no label, and those of an export that were never accepted."""
    latest: dict[tuple[str, str], tuple[Claim, Row]] = {}
    for row in sorted(rows, key=lambda row: row.text("decided")):
        if not row.text("label") or as_id(row.text("status")) in ("pending", "rejected"):
            continue
        try:
            claim = check(archive, tasks, row.text("item"), row.text("task"), row.text("label"))
        except InputError as error:
            raise row.error(f"{error} Nothing was imported.") from None
        rival, rival_row = latest.get(claim[:2], (claim, row))
        if rival != claim and not row.text("decided"):
            raise row.error(
                f'{claim.item} is "{claim.label}" here, but "{rival.label}" on line {rival_row.line}. '
                "Keep one. Nothing was imported."
            )
        latest[claim[:2]] = claim, row
    return [claim for claim, _ in latest.values()]


def decide(
    archive: Archive,
    tasks: Mapping[str, Task],
    numbers: Iterable[int],
    status: Literal["accepted", "rejected"],
) -> int:
    """Of rival suggestions accepted together, the one with the most votes prevails, and then the latest."""
    numbers = set(numbers)
    with archive.transaction():
        found = labels.by_id(archive, numbers)
        if unknown := numbers - found.keys():
            raise InputError(f"There is no suggestion {min(unknown)}. `newsblaster labels list` shows them.")
        for label in sorted(found.values(), key=lambda label: (label.votes, label.id)):
            labels.decide(archive, label.id, status)
        filings.refile(archive, tasks, {label.item for label in found.values()})
    return len(found)


def assert_labels(archive: Archive, tasks: Mapping[str, Task], claims: Iterable[Claim]) -> list[int]:
    """Takes the editor's own labels, and gives the ids of those that were not in force already."""
    claims = list(claims)
    with archive.transaction():
        accepted = labels.in_force(archive, tasks, {claim.item for claim in claims})
        news = [
            claim for claim in dict.fromkeys(claims) if accepted[claim.task].get(claim.item) != claim.label
        ]
        numbers = [labels.suggest(archive, *claim) for claim in news]
        for number in numbers:
            labels.decide(archive, number, "accepted")
        filings.refile(archive, tasks, {claim.item for claim in news})
    return numbers
