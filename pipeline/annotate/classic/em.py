"""The loop that every method fitted by expectation-maximization runs."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pipeline.progress import Progress, silent

Model = TypeVar("Model")

SETTLED = 1e-5  # the relative gain that is not worth another round


def climb(
    model: Model, step: Callable[[Model], tuple[float, Model]], rounds: int, progress: Progress = silent
) -> tuple[Model, list[float]]:
    """The last model, and the log-likelihood at each round. `step` gives a model's, and the next model."""
    history: list[float] = []
    before = model
    for done in range(rounds):
        progress("Learning words", done, rounds)
        likelihood, following = step(model)
        gain = likelihood - history[-1] if history else np.inf
        history.append(likelihood)
        if gain < 0:  # only an approximate step can lose ground
            model = before
            break
        before, model = model, following
        if gain <= SETTLED * abs(likelihood):
            break
    progress("Learning words", rounds, rounds)
    return model, history
