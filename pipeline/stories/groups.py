"""A group of articles as sums over them, so that comparing two groups costs as little as two articles."""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np
from numpy.typing import NDArray

FADES_IN = 3.0  # days apart at which likeness counts half
LONGEST_SPAN = 4.0  # days from a story's first article to its last
UNDATED = 0.9  # what likeness counts when it is not known how far apart two groups are
SETTLING = 6


@dataclass(eq=False, slots=True)
class Group:
    members: list[int]
    meaning: NDArray[np.float32]  # the sum of the members' embeddings
    marks: dict[str, float]  # the sum of their term and photo weights
    days: list[float]  # when those with a date were published
    stories: list[int]  # the stories that those already placed are in
    bars: float = 0.0  # the sum of the likeness that each asks of a partner
    square: float = 1.0

    def absorb(self, other: "Group") -> None:
        self.square += other.square + 2 * self._dot(other)
        self.members += other.members
        self.meaning = self.meaning + other.meaning
        for mark, weight in other.marks.items():
            self.marks[mark] = self.marks.get(mark, 0) + weight
        self.days = sorted(self.days + other.days)
        self.stories += other.stories
        self.bars += other.bars

    def likeness(self, other: "Group") -> float:
        """The mean over all pairs of an article from each."""
        return self._dot(other) / (len(self.members) * len(other.members))

    def timeliness(self, other: "Group") -> float:
        if not (self.days and other.days):
            return UNDATED
        if max(self.days[-1], other.days[-1]) - min(self.days[0], other.days[0]) > LONGEST_SPAN:
            return 0
        gap = self.days[len(self.days) // 2] - other.days[len(other.days) // 2]
        return 1 / (1 + (gap / FADES_IN) ** 2)

    @property
    def bar(self) -> float:
        size = len(self.members)
        if size == 1:
            return self.bars
        cohesion = min(max(self.square - size, 0) / (size * (size - 1)), 1)
        trust = (size - 1) / (size - 1 + SETTLING)
        return self.bars / size * (1 - trust * (1 - cohesion))

    def _dot(self, other: "Group") -> float:
        ours, theirs = self.marks, other.marks
        return float(self.meaning @ other.meaning) + sum([ours[mark] * theirs[mark] for mark in ours.keys() & theirs.keys()])
