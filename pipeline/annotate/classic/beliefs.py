"""Loopy belief propagation on a small, fully connected graph."""

import numpy as np

from pipeline.annotate.classic.tables import Table, from_logs, shares

SWEEPS = 6


def beliefs(evidence: Table, edges: Table) -> Table:
    """Each node's marginal. `evidence[i, a]` is a log potential, and `edges[i, j, a, b]` a potential."""
    others = ~np.eye(len(evidence), dtype=bool)[..., None]
    messages = np.zeros(edges.shape[:3])  # logarithms, from i to j
    for _ in range(SWEEPS):
        without = (evidence + messages.sum(axis=0))[:, None] - messages.swapaxes(0, 1)
        fresh = np.log(shares((from_logs(without)[0][:, :, None] @ edges)[:, :, 0]))
        messages = others * (0.3 * messages + 0.7 * fresh)  # damped, or it swings between two answers
    return from_logs(evidence + messages.sum(axis=0))[0]
