"""Gives each task whose labels or settings have changed its next model, unless that would be worse."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from itertools import chain
from typing import TYPE_CHECKING

from newsblaster.stages.context import RunContext
from newsblaster.store import classification_queue, effective_labels, labels, models, rules, samples
from newsblaster.store.categories import apply_renames
from newsblaster.store.models import NewModel, StoredModel
from pipeline.classify.records import MethodSpec, Task
from pipeline.files import content_key

if TYPE_CHECKING:
    from pipeline.classify.classic.rules import Rule
    from pipeline.classify.model import TaskModel
    from pipeline.classify.selection import FitFunction, ModelSelection

UNLABELLED = 3000  # the latest articles, whose publishers' sections are learned from
UNTOUCHED = 300


def train_models(context: RunContext) -> None:
    archive, config = context.archive, context.config
    for gone in set(models.get_tasks_in_use(archive)) - config.tasks.keys():
        effective_labels.delete_task(archive, gone)
    apply_renames(archive, config)
    accepted = labels.get_accepted(archive, config.tasks)
    for task in config.tasks.values():
        _train(context, task, accepted[task.id])


def fit_model_in_use(context: RunContext, task: Task) -> "TaskModel":
    stored = models.get_in_use(context.archive, task.id)
    assert stored, "training comes first, and leaves every task a model"
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    examples = samples.get_labelled(context.archive, task, _still_standing(context, stored, accepted))
    return make_fitter(context, task)(
        MethodSpec(stored.method, stored.options), list(chain(*examples.values()))
    )


def list_rules(context: RunContext, task: Task) -> list[tuple["Rule", bool]]:
    """The editor's rules and those that the labels bear out, each with whether it is in force."""
    stored = models.get_in_use(context.archive, task.id)
    in_use = stored is not None and stored.method == "rules"
    accepted = labels.get_accepted(context.archive, context.config.tasks)[task.id]
    examples = list(chain(*samples.get_labelled(context.archive, task, accepted).values()))
    model = make_fitter(context, task)(
        MethodSpec("rules", stored.options if stored and in_use else {}), examples
    )
    return [(rule, rule.added or in_use) for rule in getattr(model.classifier, "rules_", [])]


def make_fitter(context: RunContext, task: Task) -> "FitFunction":
    from pipeline.classify.registry import TrainingResources
    from pipeline.classify.training import fit

    resources = TrainingResources(
        task, context.encoders, samples.get_recent(context.archive, task.subject, UNLABELLED)
    )
    return partial(fit, resources, rules.get_by_task(context.archive, task.id))


def _train(context: RunContext, task: Task, accepted: Mapping[str, str]) -> None:
    archive, config = context.archive, context.config
    settings = _digest(version("newsblaster"), task, config.settings_of(task.id).recipe, config.models)
    training_key = f"{settings}/{_digest(sorted(accepted.items()), rules.get_by_task(archive, task.id))}"
    current, previous = (
        models.get_in_use(archive, task.id),
        models.get_last_training_key(archive, task.id) or "",
    )
    if current and previous == training_key:
        return
    same_settings = bool(current) and previous.startswith(settings)
    choice = _choose(context, task, accepted, current if same_settings else None)
    report, recipe = asdict(choice.report) if choice.report else None, choice.spec
    model = NewModel(
        task.id,
        training_key,
        recipe.method,
        recipe.options,
        accepted,
        report,
        choice.accuracies,
        choice.replaces_current,
    )
    with archive.transaction():
        number = models.add(archive, model, context.now)
        classification_queue.requeue(archive, task.subject, everything=not same_settings)
    if choice.report:
        scores = ", ".join(f"{name} {accuracy:.0%}" for name, accuracy in choice.accuracies.items())
        verdict = "is in use" if choice.replaces_current else "did worse, and is not used"
        context.stats.training[task.id] = (
            f"model {number} {verdict} (labels: {len(accepted):,}; right: {scores})"
        )


def _choose(
    context: RunContext, task: Task, accepted: Mapping[str, str], current: StoredModel | None
) -> "ModelSelection":
    from pipeline.classify.selection import CurrentModel, select_model

    examples = samples.get_labelled(context.archive, task, accepted)
    incumbent = None
    if current:
        known = chain(*(examples.get(item, []) for item in _still_standing(context, current, accepted)))
        incumbent = CurrentModel(MethodSpec(current.method, current.options), frozenset(known))
    activity = f"Learning {task.name.lower()}"
    context.progress(activity, 0, bool(examples))
    choice = select_model(
        task,
        make_fitter(context, task),
        list(chain(*examples.values())),
        configured=context.config.settings_of(task.id).recipe,
        current=incumbent,
        unlabelled=samples.get_unlabelled(context.archive, task, UNTOUCHED),
    )
    context.progress(activity, 1, 1)
    return choice


def _still_standing(context: RunContext, model: StoredModel, accepted: Mapping[str, str]) -> dict[str, str]:
    """No model goes on learning from a label that the editor has taken back."""
    return dict(sorted(models.get_training_labels(context.archive, model.id).items() & accepted.items()))


def _digest(*parts: object) -> str:
    return content_key(repr(parts).encode())[:12]
