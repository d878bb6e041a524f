"""Narrows the list of labels in force."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from newsblaster.formats.search_words import normalize, split_search_words
from newsblaster.labelling.conflicts import describe
from newsblaster.labelling.validation import ProposedLabel
from newsblaster.store import labels_in_force
from newsblaster.store.archive import Archive, to_timestamp
from newsblaster.store.labels_in_force import LabelInForce
from pipeline.classify.records import Task


@dataclass(frozen=True)
class LabelFilters:
    """Conditions that must all hold. An empty one holds for every label."""

    task: str = ""
    label: str = ""
    from_readers: bool | None = None
    since: datetime | None = None
    before: datetime | None = None
    words: str = ""  # all of which are in the headline or caption, the label or the item's id
    model_disagrees: bool = False


def filter_labels(
    archive: Archive, tasks: Mapping[str, Task], found: list[LabelInForce], filters: LabelFilters
) -> list[LabelInForce]:
    # Without its time zone, which is always UTC, a timestamp sorts before all of its own second.
    since, before = (moment and to_timestamp(moment)[:-6] for moment in (filters.since, filters.before))
    found = [
        label
        for label in found
        if filters.task in ("", label.task)
        and filters.label in ("", label.label)
        and filters.from_readers in (None, label.votes > 0)
        and (not since or label.decided >= since)
        and (not before or label.decided < before)
    ]
    if filters.model_disagrees:
        predicted = labels_in_force.get_predictions(archive, {label.item for label in found})
        found = [label for label in found if predicted.get(label[:2], label.label) != label.label]
    if wanted := split_search_words(filters.words):
        words = labels_in_force.get_words(archive, {label.item for label in found})

        def has_words(label: LabelInForce) -> bool:
            _, name = describe(tasks, ProposedLabel(*label[:3]))
            text = normalize(f"{words.get(label.item, '')} {name}")
            return all(word in text or word == label.item for word in wanted)

        found = list(filter(has_words, found))
    return found
