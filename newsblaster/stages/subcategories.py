"""Predicts every task for some items, with less work for the subcategories that no page will show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.classify.records import Prediction, Sample

if TYPE_CHECKING:
    from pipeline.classify.model import TaskModel


def predict_tasks(
    models: Sequence["TaskModel"],
    groups: Mapping[str, Sequence[Sample]],
    accepted: Mapping[str, Mapping[str, str]],
) -> dict[str, dict[str, Prediction]]:
    """Returns predictions by task and item. `models` has parents first, and `accepted` the editor's labels.

    A photo outside a task's parent category is predicted too, in case the editor moves it there.
    """
    predictions: dict[str, dict[str, Prediction]] = {}
    for model in models:
        parent, category = model.task.parent or ("", "")
        outside = {
            item
            for item, found in predictions.get(parent, {}).items()
            if accepted[parent].get(item, found.label) != category
        }
        marked = [
            [replace(sample, is_outside_parent=item in outside) for sample in group]
            for item, group in groups.items()
        ]
        predictions[model.task.id] = dict(zip(groups, model.predict_groups(marked), strict=True))
    return predictions
