"""Decides which labels are confident enough to show, and which are shown as "Not sure"."""

from collections.abc import Mapping
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.store.effective_labels import EffectiveLabel
from pipeline.classify.records import Task

MIN_MARGIN_OVER_CHANCE = 0.1


class DisplayLabel(NamedTuple):
    task: Task
    filing: EffectiveLabel | None  # the effective label, or None if no model made a prediction
    sure: bool

    @property
    def label(self) -> str:
        return self.filing.label if self.filing and self.sure else paths.UNSURE

    @property
    def best_guess(self) -> str:
        """The name of the likeliest category."""
        return next((c.name for c in self.task.categories if self.filing and c.id == self.filing.label), "")

    @property
    def listing(self) -> str:
        return f"{self.task.id}/{self.label}"


def is_confident(task: Task, confidence: float) -> bool:
    """Returns whether a label is likelier right than wrong, and clearly better than chance."""
    return confidence >= max(0.5, 1 / len(task.categories) + MIN_MARGIN_OVER_CHANCE)


def display_label(task: Task, labels: Mapping[str, EffectiveLabel]) -> DisplayLabel:
    effective = labels.get(task.id)
    if effective is None or effective.label not in task.labels:
        return DisplayLabel(task, None, sure=False)
    return DisplayLabel(task, effective, is_confident(task, effective.confidence))


def display_section(tasks: Mapping[str, Task], labels: Mapping[str, EffectiveLabel]) -> str:
    shown = display_label(tasks["section"], labels)
    return shown.label if shown.sure else paths.MORE_NEWS


def photo_display_labels(
    tasks: Mapping[str, Task], labels: Mapping[str, EffectiveLabel], sections: set[str]
) -> list[DisplayLabel]:
    """Returns a photo's label for each task that applies to it.

    A subtask applies if its parent category is confident, or if the editor has set its label.
    """
    parents = {("section", section) for section in sections}
    display_labels = []
    for task in tasks.values():
        is_accepted = task.id in labels and labels[task.id].accepted
        if task.subject == "photo" and (task.parent is None or task.parent in parents or is_accepted):
            display_labels.append(shown := display_label(task, labels))
            parents.add((task.id, shown.label))
    return display_labels
