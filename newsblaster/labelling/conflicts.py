"""Finds the labels that are in force, and the suggestions that contradict them."""

from collections.abc import Collection, Mapping
from functools import cached_property

from newsblaster.labelling.validation import ProposedLabel, get_effects
from newsblaster.store import keywords, labels, names, regrouping
from newsblaster.store.archive import Archive
from newsblaster.store.labels import Label
from pipeline.classify.records import Task

CORRECTIONS = keywords.TASKS | names.TASKS | regrouping.TASKS

Effects = dict[tuple[str, str], str]  # by item and question: a task, or a keyword or name that is corrected


def effects_of(tasks: Mapping[str, Task], label: ProposedLabel | Label) -> Effects:
    """Returns what a label decides, which is nothing if its category has left the config."""
    answers = get_effects(tasks, ProposedLabel(label.item, label.task, label.label))
    return {(label.item, question): answer for question, answer in answers.items()}


class LabelsInForce:
    """The editor's standing decisions on some items."""

    def __init__(self, archive: Archive, tasks: Mapping[str, Task], items: Collection[str]) -> None:
        self._archive, self._tasks = archive, tasks
        self.effects: Effects = {}
        self._labels: dict[tuple[str, str], ProposedLabel] = {}
        for task, by_item in labels.get_accepted(archive, tasks, items).items():
            for item, label in by_item.items():
                self.effects[item, task], self._labels[item, task] = label, ProposedLabel(item, task, label)
        corrections = keywords.get_corrections_as_labels(archive, items) + names.get_corrections(
            archive, items
        )
        for correction in map(ProposedLabel._make, corrections):
            effects = effects_of(tasks, correction)
            self.effects |= effects
            self._labels |= dict.fromkeys(effects, correction)

    def includes(self, label: Label) -> bool:
        if label.task in regrouping.TASKS:
            return regrouping.holds(self._archive, label.item, label.task, label.label)
        effects = effects_of(self._tasks, label)
        return bool(effects) and effects.items() <= self.effects.items()

    def find_conflict(self, suggestion: Label) -> ProposedLabel | None:
        """Returns the label that accepting a suggestion would overturn, be it a parent category."""
        if suggestion.task == regrouping.SAME:
            return self._separations.get(self._get_stories(suggestion))
        for key, answer in effects_of(self._tasks, suggestion).items():
            if self.effects.get(key, answer) != answer:
                return self._labels[key]
        return None

    @cached_property
    def _separations(self) -> dict[frozenset[int | None], ProposedLabel]:
        """The corrections that took an article out of a story, by the two stories that they keep apart."""
        corrections = map(ProposedLabel._make, regrouping.get_corrections(self._archive))
        return {
            self._get_stories(split): split
            for split in corrections
            if split.task == regrouping.WRONG and regrouping.holds(self._archive, *split)
        }

    def _get_stories(self, correction: ProposedLabel | Label) -> frozenset[int | None]:
        return frozenset(
            regrouping.get_story(self._archive, end) for end in (correction.item, correction.label)
        )


def find_conflicts(
    archive: Archive, tasks: Mapping[str, Task], suggestions: Collection[Label]
) -> dict[int, ProposedLabel]:
    """Returns, by a suggestion's id, the editor's label that it contradicts."""
    in_force = LabelsInForce(archive, tasks, {label.item for label in suggestions})
    return {label.id: found for label in suggestions if (found := in_force.find_conflict(label))}


def is_obsolete(tasks: Mapping[str, Task], label: Label) -> bool:
    """Returns whether a label's task or category has left the config."""
    return not effects_of(tasks, label)


def describe(tasks: Mapping[str, Task], label: ProposedLabel | Label) -> tuple[str, str]:
    """Returns the names of a label's task and value, or their ids if the config no longer has them."""
    if label.task in names.TASKS:
        return CORRECTIONS[label.task], names.from_label(label.task, label.label).name
    if task := tasks.get(label.task):
        return task.name, next((c.name for c in task.categories if c.id == label.label), label.label)
    return CORRECTIONS.get(label.task, label.task), label.label
