"""Accepts and rejects readers' suggestions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from newsblaster.errors import InputError
from newsblaster.labelling.conflicts import Effects, effects_of, find_conflicts, is_obsolete
from newsblaster.labelling.decisions import apply_decisions, decide, transaction
from newsblaster.labelling.validation import ProposedLabel
from newsblaster.store import labels
from newsblaster.store.archive import Archive
from newsblaster.store.labels import Label
from pipeline.classify.records import Task


@dataclass
class Acceptance:
    """What became of each suggestion, by id."""

    accepted: list[int] = field(default_factory=list)
    outvoted: list[int] = field(default_factory=list)  # rejected in favour of a rival
    obsolete: list[int] = field(default_factory=list)  # left pending, as their categories are gone
    conflicts: dict[int, ProposedLabel] = field(default_factory=dict)  # left pending, for these labels
    overruled: dict[int, ProposedLabel] = field(default_factory=dict)  # accepted, in place of these labels


def accept_suggestions(
    archive: Archive, tasks: Mapping[str, Task], label_ids: Iterable[int], *, overrule: bool = False
) -> Acceptance:
    """Accepts suggestions, but those against the editor's labels only with `overrule`.

    Of rivals, the most voted wins, and then the latest.
    """
    label_ids, outcome = set(label_ids), Acceptance()
    with transaction(archive, _require(archive, label_ids)):
        suggestions = _require(archive, label_ids)
        conflicts = find_conflicts(archive, tasks, suggestions)
        winning: Effects = {}
        for label in sorted(suggestions, key=lambda label: (label.votes, label.id), reverse=True):
            effects = effects_of(tasks, label)
            if is_obsolete(tasks, label):
                outcome.obsolete.append(label.id)
            elif label.id in conflicts and not overrule:
                outcome.conflicts[label.id] = conflicts[label.id]
            elif any(winning.get(key, answer) != answer for key, answer in effects.items()):
                decide(archive, label, "rejected")
                outcome.outvoted.append(label.id)
            else:
                decide(archive, label, "accepted")
                outcome.accepted.append(label.id)
                winning |= effects
        outcome.overruled = {number: conflicts[number] for number in outcome.accepted if number in conflicts}
        apply_decisions(archive, tasks, suggestions)
    return outcome


def reject_suggestions(archive: Archive, tasks: Mapping[str, Task], label_ids: Iterable[int]) -> None:
    """Rejects suggestions, and hands back those that were accepted."""
    label_ids = set(label_ids)
    with transaction(archive, _require(archive, label_ids)):
        suggestions = _require(archive, label_ids)
        for label in suggestions:
            if label.status != "rejected":
                decide(archive, label, "rejected")
        apply_decisions(archive, tasks, suggestions)


def _require(archive: Archive, label_ids: set[int]) -> list[Label]:
    found = labels.get_by_ids(archive, label_ids)
    if unknown := label_ids - found.keys():
        raise InputError(f"There is no suggestion {min(unknown)}. `newsblaster labels list` shows them.")
    return list(found.values())
