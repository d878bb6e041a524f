"""Applies the editor's decisions on labels, and undoes them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Literal

from newsblaster.errors import InputError
from newsblaster.labelling.validation import ProposedLabel, get_effects
from newsblaster.store import (
    changes,
    classification_queue,
    effective_labels,
    keywords,
    labels,
    names,
    regrouping,
    stories,
    story_edits,
)
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task


def decide_suggestions(
    archive: Archive,
    tasks: Mapping[str, Task],
    label_ids: Iterable[int],
    status: Literal["accepted", "rejected"],
) -> int:
    """Accepts or rejects suggestions. Of conflicting ones, the most voted wins, and then the latest."""
    label_ids = set(label_ids)
    with transaction(archive, labels.get_by_ids(archive, label_ids).values()):
        found = labels.get_by_ids(archive, label_ids)
        if unknown := label_ids - found.keys():
            raise InputError(f"There is no suggestion {min(unknown)}. `newsblaster labels list` shows them.")
        for label in sorted(found.values(), key=lambda label: (label.votes, label.id)):
            labels.decide(archive, label.id, status)
            _regroup(archive, label, status)
        _apply_decisions(archive, tasks, found.values())
    return len(found)


def add_editor_labels(
    archive: Archive, tasks: Mapping[str, Task], proposals: Iterable[ProposedLabel]
) -> list[int]:
    """Accepts the editor's own labels in order, and returns the ids of those that changed anything."""
    proposals, label_ids = list(proposals), []
    with transaction(archive, proposals):
        effective = _drop_redundant(archive, tasks, proposals)
        for proposal in effective:
            if proposal.task in regrouping.TASKS:
                if regrouping.holds(archive, *proposal):
                    continue
                story_edits.apply(archive, *proposal)
            label_ids.append(labels.suggest(archive, *proposal, votes=0))
            labels.decide(archive, label_ids[-1], "accepted")
        _apply_decisions(archive, tasks, effective)
    return label_ids


def hand_back(archive: Archive, tasks: Mapping[str, Task], in_force: Iterable[ProposedLabel]) -> list[int]:
    """Leaves it to the model again to decide what some labels decide, and returns the ids that changed.

    The labels that they overrode go with them, as do their subcategories. A parent category stays.
    """
    in_force, label_ids = list(in_force), []
    with transaction(archive, in_force):
        for given in in_force:
            questions = {given.task} if given.task in tasks else get_effects(tasks, given).keys()
            accepted = labels.get_accepted_of(archive, given.item)
            before = labels.get_accepted(archive, tasks, [given.item])
            for label in accepted:
                if questions & get_effects(tasks, ProposedLabel(label.item, label.task, label.label)).keys():
                    labels.decide(archive, label.id, "rejected")
                    _regroup(archive, label, "rejected")
                    label_ids.append(label.id)
            parents = list(labels.implied_labels(tasks, given.task, given.label))[1:]
            kept = (
                ProposedLabel(given.item, *up) for up in parents if before[up[0]].get(given.item) == up[1]
            )
            label_ids += add_editor_labels(archive, tasks, kept)
            if given.task in tasks:  # its prediction may be from a model that had learned the label
                classification_queue.add(archive, given.item)
        _apply_decisions(archive, tasks, in_force)
    return label_ids


def undo_decisions(archive: Archive, tasks: Mapping[str, Task], span: str) -> list[labels.Label]:
    """Undoes the decisions in a span from `labels.get_decision_span`, and returns them."""
    with transaction(archive, labels.get_decided_in(archive, span)):
        undone = labels.get_decided_in(archive, span)
        for label in reversed(undone):
            labels.undo_decision(archive, label)
            _regroup(archive, label, "accepted" if label.formerly_accepted else "pending")
        stories.mark_for_rebuild(
            archive, effective_labels.reclassify(archive, tasks, {label.item for label in undone})
        )
        _log_corrections(archive, undone)
    return undone


@contextmanager
def transaction(archive: Archive, affected: Iterable[ProposedLabel | labels.Label]) -> Iterator[None]:
    regroups = any(label.task in regrouping.TASKS for label in affected)
    with regrouping.lock(archive) if regroups else nullcontext(), archive.transaction():
        yield


def _regroup(archive: Archive, label: labels.Label, new_status: labels.Status) -> None:
    if label.task not in regrouping.TASKS:
        return
    if new_status == "accepted":
        story_edits.apply(archive, label.item, label.task, label.label)
    elif label.status == "accepted":
        story_edits.revert(archive, label.item, label.task, label.label)


def _apply_decisions(
    archive: Archive, tasks: Mapping[str, Task], decided: Collection[ProposedLabel | labels.Label]
) -> None:
    affected = {label.item for label in decided}
    labels.reinstate_photos(archive, affected)
    stories.mark_for_rebuild(archive, effective_labels.reclassify(archive, tasks, affected))
    _log_corrections(archive, decided)


def _log_corrections(archive: Archive, decided: Collection[ProposedLabel | labels.Label]) -> None:
    changes.add(archive, "photo", {label.item for label in decided if label.task in keywords.TASKS})
    names.mark_corrected(archive, {label.item for label in decided if label.task in names.TASKS})


def _drop_redundant(
    archive: Archive, tasks: Mapping[str, Task], proposals: list[ProposedLabel]
) -> list[ProposedLabel]:
    affected = {proposal.item for proposal in proposals}
    accepted = labels.get_accepted(archive, tasks, affected)
    before = {(item, task): label for task, by_item in accepted.items() for item, label in by_item.items()}
    corrections = keywords.get_corrections_as_labels(archive, affected) + names.get_corrections(
        archive, affected
    )
    for correction in map(ProposedLabel._make, corrections):
        before |= {(correction.item, task): label for task, label in get_effects(tasks, correction).items()}
    after, effective = dict(before), []
    for proposal in proposals:
        effects = {(proposal.item, task): label for task, label in get_effects(tasks, proposal).items()}
        if not effects.items() <= after.items():
            after |= effects
            effective.append(proposal)
    changed = {item for (item, _), _ in after.items() - before.items()}
    return [proposal for proposal in effective if proposal.item in changed]
