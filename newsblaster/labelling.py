"""Validates and applies labels from readers and from the editor."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple
from unicodedata import normalize

from newsblaster.config.tasks import require_label, require_task
from newsblaster.errors import MAX_QUOTED_LENGTH, InputError
from newsblaster.formats.rows import Row
from newsblaster.identifiers import to_id
from newsblaster.store import changes, effective_labels, items, keywords, labels, photos, stories
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task


class ProposedLabel(NamedTuple):
    """A validated category for an item, or a missing or wrong keyword for a photo."""

    item: str
    task: str
    label: str


def validate_label(
    archive: Archive, tasks: Mapping[str, Task], item: str, task: str, label: str
) -> ProposedLabel:
    if (correction := to_id(task).replace("_", "-")) in keywords.TASKS:
        return _validate_keyword(archive, item.strip().lower(), correction, label)
    found = require_task(tasks, task)
    category = require_label(found, label)
    if (present := items.resolve_id(archive, found.subject, item.strip())) is None:
        raise InputError(f'The archive has no {found.subject} "{item[:MAX_QUOTED_LENGTH]}".')
    return ProposedLabel(present, found.id, category)


def parse_label_rows(archive: Archive, tasks: Mapping[str, Task], rows: Iterable[Row]) -> list[ProposedLabel]:
    """Validates imported rows, skipping those with no label and those that were never accepted."""
    proposals = []
    first_seen: dict[tuple[str, str], tuple[str, Row]] = {}
    for row in sorted(rows, key=lambda row: row.text("decided")):
        if not row.text("label") or to_id(row.text("status")) in ("pending", "rejected"):
            continue
        try:
            proposal = validate_label(archive, tasks, row.text("item"), row.text("task"), row.text("label"))
        except InputError as error:
            raise row.error(f"{error} Nothing was imported.") from None
        for task, label in _effects(tasks, proposal).items():
            rival, rival_row = first_seen.setdefault((proposal.item, task), (label, row))
            if rival != label and not row.text("decided"):
                raise row.error(
                    f'{proposal.item} is "{label}" here, but "{rival}" on line {rival_row.line}. '
                    "Keep one. Nothing was imported."
                )
        proposals.append(proposal)
    return proposals


def decide_suggestions(
    archive: Archive,
    tasks: Mapping[str, Task],
    label_ids: Iterable[int],
    status: Literal["accepted", "rejected"],
) -> int:
    """Accepts or rejects suggestions. Of conflicting ones, the most voted wins, and then the latest."""
    label_ids = set(label_ids)
    with archive.transaction():
        found = labels.get_by_ids(archive, label_ids)
        if unknown := label_ids - found.keys():
            raise InputError(f"There is no suggestion {min(unknown)}. `newsblaster labels list` shows them.")
        for label in sorted(found.values(), key=lambda label: (label.votes, label.id)):
            labels.decide(archive, label.id, status)
        _apply_decisions(archive, tasks, found.values())
    return len(found)


def add_editor_labels(
    archive: Archive, tasks: Mapping[str, Task], proposals: Iterable[ProposedLabel]
) -> list[int]:
    """Accepts the editor's own labels in order, and returns the ids of those that changed anything."""
    with archive.transaction():
        effective = _drop_redundant(archive, tasks, list(proposals))
        label_ids = [labels.suggest(archive, *proposal, votes=0) for proposal in effective]
        for label_id in label_ids:
            labels.decide(archive, label_id, "accepted")
        _apply_decisions(archive, tasks, effective)
    return label_ids


def undo_decisions(archive: Archive, tasks: Mapping[str, Task], span: str) -> list[labels.Label]:
    """Undoes the decisions in a span from `labels.get_decision_span`, and returns them."""
    with archive.transaction():
        undone = labels.get_decided_in(archive, span)
        for label in undone:
            labels.undo_decision(archive, label)
        stories.mark_for_rebuild(
            archive, effective_labels.reclassify(archive, tasks, {label.item for label in undone})
        )
        _log_keyword_changes(archive, undone)
    return undone


def _validate_keyword(archive: Archive, photo: str, task: str, typed: str) -> ProposedLabel:
    if not photos.exists(archive, photo):
        raise InputError(f'The archive has no photo "{photo[:MAX_QUOTED_LENGTH]}".')
    if not keywords.is_valid(word := " ".join(normalize("NFKC", typed).lower().split())):
        raise InputError(
            f'"{typed[:MAX_QUOTED_LENGTH]}" is not a keyword, which has up to four words and '
            f"{keywords.LONGEST} characters: letters, digits and hyphens."
        )
    if word not in (present.word for present in keywords.get_effective(archive, photo)):
        from pipeline.annotate.default.vocabulary import normalize_keyword

        word = normalized if keywords.is_valid(normalized := normalize_keyword(word)) else word
    return ProposedLabel(photo, task, word)


def _effects(tasks: Mapping[str, Task], proposal: ProposedLabel) -> dict[str, str]:
    """Returns what a proposal sets for its item: a label for each task, or a keyword's correction."""
    if proposal.task in keywords.TASKS:
        return {f"keyword {proposal.label}": proposal.task}
    return dict(labels.implied_labels(tasks, proposal.task, proposal.label))


def _apply_decisions(
    archive: Archive, tasks: Mapping[str, Task], decided: Collection[ProposedLabel | labels.Label]
) -> None:
    affected = {label.item for label in decided}
    labels.reinstate_photos(archive, affected)
    stories.mark_for_rebuild(archive, effective_labels.reclassify(archive, tasks, affected))
    _log_keyword_changes(archive, decided)


def _log_keyword_changes(archive: Archive, decided: Iterable[ProposedLabel | labels.Label]) -> None:
    changes.add(archive, "photo", {label.item for label in decided if label.task in keywords.TASKS})


def _drop_redundant(
    archive: Archive, tasks: Mapping[str, Task], proposals: list[ProposedLabel]
) -> list[ProposedLabel]:
    affected = {proposal.item for proposal in proposals}
    accepted = labels.get_accepted(archive, tasks, affected)
    before = {(item, task): label for task, by_item in accepted.items() for item, label in by_item.items()}
    for correction in map(ProposedLabel._make, keywords.get_corrections_as_labels(archive, affected)):
        before |= {(correction.item, task): label for task, label in _effects(tasks, correction).items()}
    after, effective = dict(before), []
    for proposal in proposals:
        effects = {(proposal.item, task): label for task, label in _effects(tasks, proposal).items()}
        if not effects.items() <= after.items():
            after |= effects
            effective.append(proposal)
    changed = {item for (item, _), _ in after.items() - before.items()}
    return [proposal for proposal in effective if proposal.item in changed]
