"""Fits a task's models from the archive. A model is stored as its method and labels, so it is refitted."""

from collections.abc import Mapping
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from newsblaster.stages.context import RunContext
from newsblaster.store import labels, models, rules, samples
from newsblaster.store.models import StoredModel
from pipeline.classify.records import LabelledSample, MethodSpec, Task

if TYPE_CHECKING:
    from pipeline.classify.classic.rules import Rule
    from pipeline.classify.model import TaskModel
    from pipeline.classify.selection import FitFunction

MAX_RECENT_SAMPLES = 3000  # the latest articles, whose publishers' sections are learned from
MAX_UNTOUCHED_SAMPLES = 500


def get_fitter(context: RunContext, task: Task) -> "FitFunction":
    """Returns one function for the whole run, so that the work that needs no labels is done once."""
    from pipeline.classify.registry import TrainingResources
    from pipeline.classify.training import fit

    if task not in context.fitters:
        archive = context.archive
        recent = samples.get_recent(archive, task.subject, MAX_RECENT_SAMPLES)
        untouched = list(samples.get_untouched(archive, task, MAX_UNTOUCHED_SAMPLES).values())
        resources = TrainingResources(task, context.encoders, recent, untouched=untouched)
        context.fitters[task] = partial(fit, resources, rules.get_by_task(archive, task.id))
    return context.fitters[task]


def fit_model_in_use(context: RunContext, task: Task) -> "TaskModel":
    stored = models.get_in_use(context.archive, task.id)
    assert stored, "training comes first, and leaves every task a model"
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    training_labels = get_still_accepted(context, stored, accepted)
    return get_fitter(context, task)(stored.spec, get_examples(context, task, training_labels))


def list_rules(context: RunContext, task: Task) -> list[tuple["Rule", bool]]:
    """Returns the editor's rules and those learned from labels, each with whether it is in use."""
    stored = models.get_in_use(context.archive, task.id)
    in_use = stored is not None and stored.method == "rules"
    examples = get_examples(context, task, get_learnable_labels(context, task))
    model = get_fitter(context, task)(stored.spec if stored and in_use else MethodSpec("rules"), examples)
    return [(rule, rule.added or in_use) for rule in getattr(model.classifier, "rules_", [])]


def get_learnable_labels(context: RunContext, task: Task) -> dict[str, str]:
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    return models.without_declined(context.archive, task.id, accepted)


def get_still_accepted(
    context: RunContext, model: StoredModel, accepted: Mapping[str, str]
) -> dict[str, str]:
    """Returns a model's training labels, without those that the editor has since handed back."""
    return dict(sorted(models.get_training_labels(context.archive, model.id).items() & accepted.items()))


def get_examples(context: RunContext, task: Task, by_item: Mapping[str, str]) -> list[LabelledSample]:
    return list(chain(*samples.get_labelled(context.archive, task, by_item).values()))
