"""Classifies the latest items as if a task had one more category. It stores nothing."""

from dataclasses import dataclass
from datetime import UTC, datetime

from newsblaster.config import Config
from newsblaster.encoders import read_only_encoders
from newsblaster.site.display_labels import is_confident
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.fitting import get_examples, get_fitter, get_learnable_labels
from newsblaster.store import effective_labels, items, samples
from newsblaster.store.archive import open_archive
from pipeline.classify.records import MethodSpec
from pipeline.progress import silent

MAX_ITEMS = 300  # bounds the time, however large the archive is


@dataclass(frozen=True)
class CaughtItem:
    preview: items.ItemPreview
    present_label: str
    confidence: float
    is_sure: bool


@dataclass(frozen=True)
class CategoryPreview:
    examined: int
    caught: list[CaughtItem]  # the surest first


def preview_category(config: Config, task_id: str, label: str) -> CategoryPreview:
    """Fits the model that training would choose under `config`, which has the new category.

    That is the configured or the default method, since no other is tried while a category lacks labels.
    """
    task = config.tasks[task_id]
    with open_archive(config.data) as archive:
        if not (present := effective_labels.get_latest_predicted(archive, task, MAX_ITEMS)):
            return CategoryPreview(0, [])
        context = RunContext(config, archive, datetime.now(UTC), silent, RunStats())
        context.encoders = read_only_encoders(config, archive)
        examples = get_examples(context, task, get_learnable_labels(context, task))
        spec = config.settings_of(task.id).method_spec or MethodSpec()
        model = get_fitter(context, task)(spec, examples)
        groups = samples.get_samples(archive, task.subject, list(present))
        caught = [
            CaughtItem(
                items.get_preview(archive, item),
                present[item],
                found.confidence,
                is_confident(task, round(found.confidence, 2)),
            )
            for item, found in zip(groups, model.predict_groups(list(groups.values())), strict=True)
            if found.label == label
        ]
    return CategoryPreview(len(groups), sorted(caught, key=lambda item: -item.confidence))
