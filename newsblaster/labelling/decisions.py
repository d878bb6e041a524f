"""Applies the editor's decisions on labels, and undoes them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Literal

from newsblaster.labelling.conflicts import LabelsInForce, effects_of
from newsblaster.labelling.validation import ProposedLabel, get_lapsing
from newsblaster.store import (
    changes,
    classification_queue,
    effective_labels,
    keywords,
    label_decisions,
    labels,
    names,
    regrouping,
    stories,
    story_edits,
)
from newsblaster.store.archive import Archive
from pipeline.classify.records import Task


def decide(archive: Archive, label: labels.Label, status: Literal["accepted", "rejected"]) -> None:
    label_decisions.decide(archive, label.id, status)
    _regroup(archive, label, status)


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
            label_decisions.decide(archive, label_ids[-1], "accepted")
        apply_decisions(archive, tasks, effective)
    return label_ids


def hand_back(archive: Archive, tasks: Mapping[str, Task], in_force: Iterable[ProposedLabel]) -> list[int]:
    """Leaves it to the model again to decide what some labels decide, and returns the ids that changed.

    The labels that they overrode go with them, as do their subcategories. A parent category stays.
    """
    in_force, label_ids = list(in_force), []
    with transaction(archive, in_force):
        for given in in_force:
            questions = {(given.item, given.task)} if given.task in tasks else effects_of(tasks, given).keys()
            accepted = labels.get_accepted_of(archive, given.item)
            before = labels.get_accepted(archive, tasks, [given.item])
            for label in accepted:
                if questions & effects_of(tasks, label).keys():
                    decide(archive, label, "rejected")
                    label_ids.append(label.id)
            parents = list(labels.implied_labels(tasks, given.task, given.label))[1:]
            kept = (
                ProposedLabel(given.item, *up) for up in parents if before[up[0]].get(given.item) == up[1]
            )
            label_ids += add_editor_labels(archive, tasks, kept)
            if given.task in tasks:  # its prediction may be from a model that had learned the label
                classification_queue.add(archive, given.item)
        apply_decisions(archive, tasks, in_force)
    return label_ids


def undo_decisions(archive: Archive, tasks: Mapping[str, Task], span: str) -> list[labels.Label]:
    """Undoes the decisions in a span from `label_decisions.get_span`, and returns them."""
    with transaction(archive, label_decisions.get_decided_in(archive, span)):
        undone = label_decisions.get_decided_in(archive, span)
        for label in reversed(undone):
            label_decisions.undo(archive, label)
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


def apply_decisions(
    archive: Archive, tasks: Mapping[str, Task], decided: Collection[ProposedLabel | labels.Label]
) -> None:
    affected = {label.item for label in decided}
    label_decisions.reinstate_photos(archive, affected)
    stories.mark_for_rebuild(archive, effective_labels.reclassify(archive, tasks, affected))
    _log_corrections(archive, decided)


def _log_corrections(archive: Archive, decided: Collection[ProposedLabel | labels.Label]) -> None:
    changes.add(archive, "photo", {label.item for label in decided if label.task in keywords.TASKS})
    names.mark_corrected(archive, {label.item for label in decided if label.task in names.TASKS})


def _drop_redundant(
    archive: Archive, tasks: Mapping[str, Task], proposals: list[ProposedLabel]
) -> list[ProposedLabel]:
    before = LabelsInForce(archive, tasks, {proposal.item for proposal in proposals}).effects
    after, effective = dict(before), []
    for proposal in proposals:
        effects = effects_of(tasks, proposal)
        if not effects.items() <= after.items():
            for (item, question), answer in effects.items():
                if (former := after.get((item, question), answer)) != answer:
                    for lapsed in get_lapsing(tasks, question, former):
                        after.pop((item, lapsed), None)
            after |= effects
            effective.append(proposal)
    changed = {item for (item, _), _ in after.items() ^ before.items()}
    return [proposal for proposal in effective if proposal.item in changed]
