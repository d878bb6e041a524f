"""Compares a new model with the one in use on untouched items, which cross-validation cannot see."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.classify.records import Move, SweepingChange

SWEEPING_SHARE = 0.05  # of the untouched items
MIN_MOVED = 5  # fewer are never sweeping, however small the archive
MIN_CATEGORY_SIZE = 10  # from which losing most of a category is sweeping too
CONVINCING_LABELS = 20  # so many bear out a move of any size
DOMINANT_SHARE = 0.75  # of the labels in a category, from which the editor has moved all of it
MAX_EXAMPLES = 3  # for each move


class TestedLabel(NamedTuple):
    """One of the editor's labels, with what the model in use predicts when it has not learned that label."""

    predicted: str
    label: str
    is_new: bool  # to the model in use


def find_sweeping_change(
    before: Mapping[str, str], after: Mapping[str, str], tested: Sequence[TestedLabel], *, is_proven: bool
) -> SweepingChange | None:
    """Returns the moves between categories that the labels do not bear out, if they are many.

    `before` and `after` map the untouched items to the two models' predictions. A new model `is_proven` if it
    has beaten the other on labels that are a fair sample of the archive.
    """
    sizes, new = Counter(before.values()), [label for label in tested if label.is_new]
    moved: dict[tuple[str, str], list[str]] = {}
    for item, source in before.items():
        if after[item] != source:
            moved.setdefault((source, after[item]), []).append(item)
    moves = [
        Move(source, target, len(items), items[:MAX_EXAMPLES])
        for (source, target), items in moved.items()
        if _is_indiscriminate(source, target, new, sizes)
        or not (is_proven or _is_borne_out(source, target, len(items), sizes[source], tested))
    ]
    losses = Counter[str]()
    for move in moves:
        losses[move.source] += move.count
    empties_category = any(MIN_CATEGORY_SIZE <= sizes[source] < 2 * lost for source, lost in losses.items())
    if empties_category or losses.total() >= max(MIN_MOVED, SWEEPING_SHARE * len(before)):
        return SweepingChange(len(before), sorted(moves, key=lambda move: -move.count))
    return None


def _is_borne_out(source: str, target: str, moved: int, size: int, tested: Sequence[TestedLabel]) -> bool:
    """Returns whether the editor has made the same move often enough, and about as readily as the model."""
    labels = [label for predicted, label, _ in tested if predicted == source]
    support = labels.count(target)
    return support >= min(CONVINCING_LABELS, moved / 2) and support / len(labels) >= moved / size / 2


def _is_indiscriminate(source: str, target: str, tested: Sequence[TestedLabel], sizes: Counter[str]) -> bool:
    """Returns whether the target was given to items of any category, as when a column is filled down.

    The items that were given it then come from further categories about as often as the untouched ones do.
    """
    labels = [label for predicted, label, _ in tested if predicted == source]
    if labels.count(target) <= DOMINANT_SHARE * len(labels):
        return False
    overruled = [predicted for predicted, label, _ in tested if predicted != label == target]
    further_share = 1 - overruled.count(source) / len(overruled)
    usual_share = 1 - sizes[source] / (sizes.total() - sizes[target])
    return further_share >= usual_share / 2
