"""The loop that every method fitted by expectation-maximization runs."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pipeline.progress import Progress, silent

Parameters = TypeVar("Parameters")

TOLERANCE = 1e-5  # EM stops when the relative gain is no more than this.


def run_em(
    model: Parameters,
    step: Callable[[Parameters], tuple[float, Parameters]],
    rounds: int,
    progress: Progress = silent,
) -> tuple[Parameters, list[float]]:
    """Returns the final model, and the log-likelihood at each round.

    `step` takes a model, and returns its log-likelihood and the next model.
    """
    history: list[float] = []
    previous = model
    for done in range(rounds):
        progress("Learning words", done, rounds)
        log_likelihood, updated = step(model)
        gain = log_likelihood - history[-1] if history else np.inf
        history.append(log_likelihood)
        if gain < 0:  # Only an approximate step can lower the likelihood.
            model = previous
            break
        previous, model = model, updated
        if gain <= TOLERANCE * abs(log_likelihood):
            break
    progress("Learning words", rounds, rounds)
    return model, history
