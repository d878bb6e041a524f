"""Chooses a task's next model by cross-validation, since no method wins every task (Sable)."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import sqrt

from pipeline.categorize.evaluation import Report, Split, Trial, folds, try_out
from pipeline.categorize.model import Model
from pipeline.categorize.records import Example, Item, Recipe, Task, decisions

Fit = Callable[[Recipe, Sequence[Example]], Model]

RIVALS = Recipe("svm"), Recipe("bins"), Recipe("rules")
RIVALS_NEED = 20  # labels in every category, as they know nothing else
MOST_COMPARED = 1000  # examples, which bounds the time however many labels there are
SURE = 0.9
LEAST_AGREEMENT = 0.9
INCUMBENT = "previous model"


@dataclass(frozen=True, slots=True)
class Incumbent:
    recipe: Recipe
    examples: frozenset[Example]  # those of the present examples that it has learned from


@dataclass(frozen=True, slots=True)
class Choice:
    recipe: Recipe
    report: Report | None
    accuracies: dict[str, float]
    replaces: bool


def choose(
    task: Task,
    fit: Fit,
    examples: Sequence[Example],
    *,
    named: Recipe | None = None,
    incumbent: Incumbent | None = None,
    untouched: Sequence[Item] = (),
) -> Choice:
    """The best candidate, or the `named` one, and whether it is no worse than the incumbent.

    `untouched` are items that nobody has labelled.
    """
    best = named or Recipe()
    compared = _sample(task, examples)
    if not (splits := folds(compared)):
        return Choice(best, None, {}, replaces=True)
    trials = {best: try_out(partial(fit, best), splits)}
    counts = Counter(trials[best].truth)
    if named is None and min(counts[label] for label in task.labels) >= RIVALS_NEED:
        trials |= {rival: try_out(partial(fit, rival), splits) for rival in RIVALS}
        rival = max(RIVALS, key=lambda recipe: trials[recipe].accuracy)
        # A rival in use has passed the stricter test. Dropping it for less would leave it on its old labels.
        defends = incumbent and incumbent.recipe == rival and trials[rival].accuracy > trials[best].accuracy
        if (defends or _clearly_better(trials[rival], trials[best])) and _agrees(
            fit(rival, compared), fit(best, compared), untouched
        ):
            best = rival
    accuracies = {recipe.method: trial.accuracy for recipe, trial in trials.items()}
    if incumbent:
        accuracies[INCUMBENT] = try_out(
            partial(fit, incumbent.recipe), _as_known_to(incumbent, splits)
        ).accuracy
    return Choice(
        best, trials[best].report(), accuracies, trials[best].accuracy >= accuracies.get(INCUMBENT, 0)
    )


def _sample(task: Task, examples: Sequence[Example]) -> list[Example]:
    """Stories stay whole."""
    cases = decisions(task, examples)
    if (total := sum(map(len, cases))) > MOST_COMPARED:
        cases = random.Random(0).sample(cases, len(cases) * MOST_COMPARED // total)
    return list(chain(*cases))


def _as_known_to(incumbent: Incumbent, splits: Sequence[Split]) -> list[Split]:
    """The same tests, with only its own labels to learn from, so that it has not seen the answers either."""
    return [([case for case in training if case in incumbent.examples], test) for training, test in splits]


def _clearly_better(rival: Trial, default: Trial) -> bool:
    """McNemar's test, at two standard errors."""
    lead = [mine - theirs for mine, theirs in zip(rival.hits, default.hits, strict=True) if mine != theirs]
    return sum(lead) > 2 * sqrt(len(lead))


def _agrees(rival: Model, default: Model, untouched: Sequence[Item]) -> bool:
    """Corrections are the default's hard cases. A rival may win on those, and yet get the easy ones wrong."""
    pairs = zip(rival.predict(untouched), default.predict(untouched), strict=True)
    same = [mine.label == theirs.label for mine, theirs in pairs if theirs.confidence >= SURE]
    return sum(same) >= LEAST_AGREEMENT * len(same)
