"""Takes labels from readers and from the editor, by whichever way they come."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from newsblaster.config.tasks import find_task, known_label
from newsblaster.errors import LONGEST_ECHO, InputError
from newsblaster.files.rows import Row
from newsblaster.names import as_id
from newsblaster.store import filings, items, labels
from newsblaster.store.archive import Archive
from pipeline.categorize.records import Task


class Claim(NamedTuple):
    """That an item of the archive belongs in a category of the config."""

    item: str
    task: str
    label: str


def check(archive: Archive, tasks: Mapping[str, Task], item: str, task: str, label: str) -> Claim:
    found = find_task(tasks, task)
    category = known_label(found, label)
    if (present := items.resolve(archive, found, item.strip())) is None:
        raise InputError(f'The archive has no {found.subject} "{item[:LONGEST_ECHO]}".')
    return Claim(present, found.id, category)


def claims_in(archive: Archive, tasks: Mapping[str, Task], rows: Iterable[Row]) -> list[Claim]:
    """Leaves out rows with no label, and those of an export that were never accepted."""
    claims = []
    said: dict[tuple[str, str], tuple[str, Row]] = {}
    for row in sorted(rows, key=lambda row: row.text("decided")):
        if not row.text("label") or as_id(row.text("status")) in ("pending", "rejected"):
            continue
        try:
            claim = check(archive, tasks, row.text("item"), row.text("task"), row.text("label"))
        except InputError as error:
            raise row.error(f"{error} Nothing was imported.") from None
        for task, label in labels.implied(tasks, claim.task, claim.label):
            rival, rival_row = said.setdefault((claim.item, task), (label, row))
            if rival != label and not row.text("decided"):
                raise row.error(
                    f'{claim.item} is "{label}" here, but "{rival}" on line {rival_row.line}. '
                    "Keep one. Nothing was imported."
                )
        claims.append(claim)
    return claims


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
        _take_effect(archive, tasks, {label.item for label in found.values()})
    return len(found)


def assert_labels(archive: Archive, tasks: Mapping[str, Task], claims: Iterable[Claim]) -> list[int]:
    """Takes the editor's own labels in order, and gives the ids of those that were not in force already."""
    with archive.transaction():
        news = _news(archive, tasks, list(claims))
        numbers = [labels.suggest(archive, *claim, votes=0) for claim in news]
        for number in numbers:
            labels.decide(archive, number, "accepted")
        _take_effect(archive, tasks, {claim.item for claim in news})
    return numbers


def undo(archive: Archive, tasks: Mapping[str, Task], span: str) -> list[labels.Label]:
    """Takes back the decisions that `labels.span_of` named, and gives them."""
    with archive.transaction():
        undone = labels.decided_in(archive, span)
        for label in undone:
            labels.undecide(archive, label)
        filings.refile(archive, tasks, {label.item for label in undone})
    return undone


def _take_effect(archive: Archive, tasks: Mapping[str, Task], decided: set[str]) -> None:
    labels.reinstate_photos(archive, decided)
    filings.refile(archive, tasks, decided)


def _news(archive: Archive, tasks: Mapping[str, Task], claims: list[Claim]) -> list[Claim]:
    in_force = labels.in_force(archive, tasks, {claim.item for claim in claims})
    before = {(item, task): label for task, filed in in_force.items() for item, label in filed.items()}
    after, news = dict(before), []
    for claim in claims:
        effects = {(claim.item, task): label for task, label in labels.implied(tasks, *claim[1:])}
        if not effects.items() <= after.items():
            after |= effects
            news.append(claim)
    changed = {item for (item, _), _ in after.items() - before.items()}
    return [claim for claim in news if claim.item in changed]
