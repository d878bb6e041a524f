"""Gives each task whose labels or settings have changed its next model, unless that would be worse."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from itertools import chain
from typing import TYPE_CHECKING

from newsblaster.stages.work import Work
from newsblaster.store import filings, items, labels, models, rules, unsorted
from newsblaster.store.models import NewModel, StoredModel
from newsblaster.store.renamings import follow_renamings
from pipeline.categorize.records import Recipe, Task
from pipeline.files import content_key

if TYPE_CHECKING:
    from pipeline.categorize.choice import Choice, Fit
    from pipeline.categorize.classic.rules import Rule
    from pipeline.categorize.model import Model

UNLABELLED = 3000  # the latest articles, whose publishers' sections are learned from
UNTOUCHED = 300


def train_models(work: Work) -> None:
    archive, config = work.archive, work.config
    for gone in set(models.tasks_in_use(archive)) - config.tasks.keys():
        filings.drop_task(archive, gone)
    follow_renamings(archive, config)
    accepted = labels.in_force(archive, config.tasks)
    for task in config.tasks.values():
        _train(work, task, accepted[task.id])


def model_in_use(work: Work, task: Task) -> "Model":
    stored = models.in_use(work.archive, task.id)
    assert stored, "training comes first, and leaves every task a model"
    accepted = labels.in_force(work.archive, work.config.tasks)[task.id]
    examples = items.examples(work.archive, task, _still_standing(work, stored, accepted))
    return fitter(work, task)(Recipe(stored.method, stored.options), list(chain(*examples.values())))


def rules_of(work: Work, task: Task) -> list[tuple["Rule", bool]]:
    """The editor's rules and those that the labels bear out, each with whether it is in force."""
    stored = models.in_use(work.archive, task.id)
    in_use = stored is not None and stored.method == "rules"
    accepted = labels.in_force(work.archive, work.config.tasks)[task.id]
    examples = list(chain(*items.examples(work.archive, task, accepted).values()))
    model = fitter(work, task)(Recipe("rules", stored.options if stored and in_use else {}), examples)
    return [(rule, rule.added or in_use) for rule in getattr(model.estimator, "rules_", [])]


def fitter(work: Work, task: Task) -> "Fit":
    from pipeline.categorize.methods import Resources
    from pipeline.categorize.training import fit

    resources = Resources(task, work.encoders, items.recent(work.archive, task.subject, UNLABELLED))
    return partial(fit, resources, rules.of(work.archive, task.id))


def _train(work: Work, task: Task, accepted: Mapping[str, str]) -> None:
    archive, config = work.archive, work.config
    settings = _digest(version("newsblaster"), task, config.settings_of(task.id).recipe, config.models)
    occasion = f"{settings}/{_digest(sorted(accepted.items()), rules.of(archive, task.id))}"
    current, previous = models.in_use(archive, task.id), models.last_occasion(archive, task.id) or ""
    if current and previous == occasion:
        return
    same_settings = bool(current) and previous.startswith(settings)
    choice = _choose(work, task, accepted, current if same_settings else None)
    report, recipe = asdict(choice.report) if choice.report else None, choice.recipe
    model = NewModel(
        task.id, occasion, recipe.method, recipe.options, accepted, report, choice.accuracies, choice.replaces
    )
    with archive.transaction():
        number = models.add(archive, model, work.now)
        unsorted.add_again(archive, task.subject, everything=not same_settings)
    if choice.report:
        scores = ", ".join(f"{name} {accuracy:.0%}" for name, accuracy in choice.accuracies.items())
        verdict = "is in use" if choice.replaces else "did worse, and is not used"
        work.account.training[task.id] = (
            f"model {number} {verdict} (labels: {len(accepted):,}; right: {scores})"
        )


def _choose(work: Work, task: Task, accepted: Mapping[str, str], current: StoredModel | None) -> "Choice":
    from pipeline.categorize.choice import Incumbent, choose

    examples = items.examples(work.archive, task, accepted)
    incumbent = None
    if current:
        known = chain(*(examples.get(item, []) for item in _still_standing(work, current, accepted)))
        incumbent = Incumbent(Recipe(current.method, current.options), frozenset(known))
    activity = f"Learning {task.name.lower()}"
    work.progress(activity, 0, bool(examples))
    choice = choose(
        task,
        fitter(work, task),
        list(chain(*examples.values())),
        named=work.config.settings_of(task.id).recipe,
        incumbent=incumbent,
        untouched=items.untouched(work.archive, task, UNTOUCHED),
    )
    work.progress(activity, 1, 1)
    return choice


def _still_standing(work: Work, model: StoredModel, accepted: Mapping[str, str]) -> dict[str, str]:
    """No model goes on learning from a label that the editor has taken back."""
    return dict(sorted(models.labels_of(work.archive, model.id).items() & accepted.items()))


def _digest(*parts: object) -> str:
    return content_key(repr(parts).encode())[:12]
