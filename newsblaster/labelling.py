"""Takes labels from readers and from the editor, by whichever way they come."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple
from unicodedata import normalize

from newsblaster.config.tasks import require_label, require_task
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError
from newsblaster.formats.rows import Row
from newsblaster.identifiers import to_id
from newsblaster.store import changes, effective_labels, items, keywords, labels, photos
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task


class ProposedLabel(NamedTuple):
    """That an item of the archive belongs in a category, or that a keyword of it is missing or wrong."""

    item: str
    task: str
    label: str


def validate_label(
    archive: Archive, tasks: Mapping[str, Task], item: str, task: str, label: str
) -> ProposedLabel:
    if (correction := to_id(task).replace("_", "-")) in keywords.TASKS:
        return _check_keyword(archive, item.strip().lower(), correction, label)
    found = require_task(tasks, task)
    category = require_label(found, label)
    if (present := items.resolve_id(archive, found, item.strip())) is None:
        raise InputError(f'The archive has no {found.subject} "{item[:MAX_QUOTED_LENGTH]}".')
    return ProposedLabel(present, found.id, category)


def parse_label_rows(archive: Archive, tasks: Mapping[str, Task], rows: Iterable[Row]) -> list[ProposedLabel]:
    """Leaves out rows with no label, and those of an export that were never accepted."""
    claims = []
    said: dict[tuple[str, str], tuple[str, Row]] = {}
    for row in sorted(rows, key=lambda row: row.text("decided")):
        if not row.text("label") or to_id(row.text("status")) in ("pending", "rejected"):
            continue
        try:
            claim = validate_label(archive, tasks, row.text("item"), row.text("task"), row.text("label"))
        except InputError as error:
            raise row.error(f"{error} Nothing was imported.") from None
        for task, label in _effects(tasks, claim).items():
            rival, rival_row = said.setdefault((claim.item, task), (label, row))
            if rival != label and not row.text("decided"):
                raise row.error(
                    f'{claim.item} is "{label}" here, but "{rival}" on line {rival_row.line}. '
                    "Keep one. Nothing was imported."
                )
        claims.append(claim)
    return claims


def decide_suggestions(
    archive: Archive,
    tasks: Mapping[str, Task],
    numbers: Iterable[int],
    status: Literal["accepted", "rejected"],
) -> int:
    """Of rival suggestions accepted together, the one with the most votes prevails, and then the latest."""
    numbers = set(numbers)
    with archive.transaction():
        found = labels.get_by_ids(archive, numbers)
        if unknown := numbers - found.keys():
            raise InputError(f"There is no suggestion {min(unknown)}. `newsblaster labels list` shows them.")
        for label in sorted(found.values(), key=lambda label: (label.votes, label.id)):
            labels.decide(archive, label.id, status)
        _take_effect(archive, tasks, found.values())
    return len(found)


def add_editor_labels(
    archive: Archive, tasks: Mapping[str, Task], claims: Iterable[ProposedLabel]
) -> list[int]:
    """Takes the editor's own labels in order, and gives the ids of those that were not in force already."""
    with archive.transaction():
        news = _news(archive, tasks, list(claims))
        numbers = [labels.suggest(archive, *claim, votes=0) for claim in news]
        for number in numbers:
            labels.decide(archive, number, "accepted")
        _take_effect(archive, tasks, news)
    return numbers


def undo_decisions(archive: Archive, tasks: Mapping[str, Task], span: str) -> list[labels.Label]:
    """Takes back the decisions that `labels.span_of` named, and gives them."""
    with archive.transaction():
        undone = labels.get_decided_in(archive, span)
        for label in undone:
            labels.undo_decision(archive, label)
        effective_labels.reclassify(archive, tasks, {label.item for label in undone})
        _show_keywords(archive, undone)
    return undone


def _check_keyword(archive: Archive, photo: str, task: str, typed: str) -> ProposedLabel:
    if not photos.exists(archive, photo):
        raise InputError(f'The archive has no photo "{photo[:MAX_QUOTED_LENGTH]}".')
    if not keywords.is_valid(word := " ".join(normalize("NFKC", typed).lower().split())):
        raise InputError(
            f'"{typed[:MAX_QUOTED_LENGTH]}" is not a keyword, which has up to four words and '
            f"{keywords.LONGEST} characters: letters, digits and hyphens."
        )
    if word not in (present.word for present in keywords.get_effective(archive, photo)):
        from pipeline.annotate.default.vocabulary import normalize_keyword

        word = usual if keywords.is_valid(usual := normalize_keyword(word)) else word
    return ProposedLabel(photo, task, word)


def _effects(tasks: Mapping[str, Task], claim: ProposedLabel) -> dict[str, str]:
    """Each question about its item that a claim settles, with the answer."""
    if claim.task in keywords.TASKS:
        return {f"keyword {claim.label}": claim.task}
    return dict(labels.implied_labels(tasks, claim.task, claim.label))


def _take_effect(
    archive: Archive, tasks: Mapping[str, Task], decided: Collection[ProposedLabel | labels.Label]
) -> None:
    concerned = {said.item for said in decided}
    labels.reinstate_photos(archive, concerned)
    effective_labels.reclassify(archive, tasks, concerned)
    _show_keywords(archive, decided)


def _show_keywords(archive: Archive, decided: Iterable[ProposedLabel | labels.Label]) -> None:
    changes.add(archive, "photo", {said.item for said in decided if said.task in keywords.TASKS})


def _news(archive: Archive, tasks: Mapping[str, Task], claims: list[ProposedLabel]) -> list[ProposedLabel]:
    concerned = {claim.item for claim in claims}
    in_force = labels.get_accepted(archive, tasks, concerned)
    before = {(item, task): label for task, filed in in_force.items() for item, label in filed.items()}
    for correction in map(ProposedLabel._make, keywords.get_corrections_as_labels(archive, concerned)):
        before |= {(correction.item, task): said for task, said in _effects(tasks, correction).items()}
    after, news = dict(before), []
    for claim in claims:
        effects = {(claim.item, task): label for task, label in _effects(tasks, claim).items()}
        if not effects.items() <= after.items():
            after |= effects
            news.append(claim)
    changed = {item for (item, _), _ in after.items() - before.items()}
    return [claim for claim in news if claim.item in changed]
