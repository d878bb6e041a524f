"""Takes labels from readers and from the editor, by whichever way they come."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple
from unicodedata import normalize

from newsblaster.config.tasks import find_task, known_label
from newsblaster.errors import LONGEST_ECHO, InputError
from newsblaster.files.rows import Row
from newsblaster.names import as_id
from newsblaster.store import changes, filings, items, keywords, labels, photos
from newsblaster.store.archive import Archive
from pipeline.categorize.records import Task


class Claim(NamedTuple):
    """That an item of the archive belongs in a category, or that a keyword of it is missing or wrong."""

    item: str
    task: str
    label: str


def check(archive: Archive, tasks: Mapping[str, Task], item: str, task: str, label: str) -> Claim:
    if (correction := as_id(task).replace("_", "-")) in keywords.TASKS:
        return _check_keyword(archive, item.strip().lower(), correction, label)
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
        for task, label in _effects(tasks, claim).items():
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
        _take_effect(archive, tasks, found.values())
    return len(found)


def assert_labels(archive: Archive, tasks: Mapping[str, Task], claims: Iterable[Claim]) -> list[int]:
    """Takes the editor's own labels in order, and gives the ids of those that were not in force already."""
    with archive.transaction():
        news = _news(archive, tasks, list(claims))
        numbers = [labels.suggest(archive, *claim, votes=0) for claim in news]
        for number in numbers:
            labels.decide(archive, number, "accepted")
        _take_effect(archive, tasks, news)
    return numbers


def undo(archive: Archive, tasks: Mapping[str, Task], span: str) -> list[labels.Label]:
    """Takes back the decisions that `labels.span_of` named, and gives them."""
    with archive.transaction():
        undone = labels.decided_in(archive, span)
        for label in undone:
            labels.undecide(archive, label)
        filings.refile(archive, tasks, {label.item for label in undone})
        _show_keywords(archive, undone)
    return undone


def _check_keyword(archive: Archive, photo: str, task: str, typed: str) -> Claim:
    if not photos.exists(archive, photo):
        raise InputError(f'The archive has no photo "{photo[:LONGEST_ECHO]}".')
    if not keywords.is_well_spelled(word := " ".join(normalize("NFKC", typed).lower().split())):
        raise InputError(
            f'"{typed[:LONGEST_ECHO]}" is not a keyword, which has up to four words and '
            f"{keywords.LONGEST} characters: letters, digits and hyphens."
        )
    if word not in (present.word for present in keywords.of(archive, photo)):
        from pipeline.annotate.default.vocabulary import as_keyword

        word = usual if keywords.is_well_spelled(usual := as_keyword(word)) else word
    return Claim(photo, task, word)


def _effects(tasks: Mapping[str, Task], claim: Claim) -> dict[str, str]:
    """Each question about its item that a claim settles, with the answer."""
    if claim.task in keywords.TASKS:
        return {f"keyword {claim.label}": claim.task}
    return dict(labels.implied(tasks, claim.task, claim.label))


def _take_effect(
    archive: Archive, tasks: Mapping[str, Task], decided: Collection[Claim | labels.Label]
) -> None:
    concerned = {said.item for said in decided}
    labels.reinstate_photos(archive, concerned)
    filings.refile(archive, tasks, concerned)
    _show_keywords(archive, decided)


def _show_keywords(archive: Archive, decided: Iterable[Claim | labels.Label]) -> None:
    changes.note(archive, "photo", {said.item for said in decided if said.task in keywords.TASKS})


def _news(archive: Archive, tasks: Mapping[str, Task], claims: list[Claim]) -> list[Claim]:
    concerned = {claim.item for claim in claims}
    in_force = labels.in_force(archive, tasks, concerned)
    before = {(item, task): label for task, filed in in_force.items() for item, label in filed.items()}
    for correction in map(Claim._make, keywords.as_labels(archive, concerned)):
        before |= {(correction.item, task): said for task, said in _effects(tasks, correction).items()}
    after, news = dict(before), []
    for claim in claims:
        effects = {(claim.item, task): label for task, label in _effects(tasks, claim).items()}
        if not effects.items() <= after.items():
            after |= effects
            news.append(claim)
    changed = {item for (item, _), _ in after.items() - before.items()}
    return [claim for claim in news if claim.item in changed]
