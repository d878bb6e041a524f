"""Tells the labels that an item is filed under from those that are only a guess."""

from collections.abc import Mapping
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.store.effective_labels import EffectiveLabel
from pipeline.classify.records import Task

ABOVE_CHANCE = 0.1


class DisplayLabel(NamedTuple):
    task: Task
    filing: EffectiveLabel | None  # none where no model could say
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
    """A label must be likelier right than wrong, and clearly better than a toss of a coin."""
    return confidence >= max(0.5, 1 / len(task.categories) + ABOVE_CHANCE)


def display_label(task: Task, filings: Mapping[str, EffectiveLabel]) -> DisplayLabel:
    filing = filings.get(task.id)
    if filing is None or filing.label not in task.labels:
        return DisplayLabel(task, None, sure=False)
    return DisplayLabel(task, filing, is_confident(task, filing.confidence))


def display_section(tasks: Mapping[str, Task], filings: Mapping[str, EffectiveLabel]) -> str:
    found = display_label(tasks["section"], filings)
    return found.label if found.sure else paths.MORE_NEWS


def photo_display_labels(
    tasks: Mapping[str, Task], filings: Mapping[str, EffectiveLabel], sections: set[str]
) -> list[DisplayLabel]:
    """One for each task that applies. Below a category that is in doubt, only the editor's label does."""
    within = {("section", section) for section in sections}
    verdicts = []
    for task in tasks.values():
        is_accepted = task.id in filings and filings[task.id].accepted
        if task.subject == "photo" and (task.parent is None or task.parent in within or is_accepted):
            verdicts.append(found := display_label(task, filings))
            within.add((task.id, found.label))
    return verdicts
