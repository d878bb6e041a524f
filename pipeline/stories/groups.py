"""A group of articles as sums over them, so that two groups compare as cheaply as two articles."""

from bisect import insort
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FADES_IN = 3.0  # days apart at which likeness counts half
LONGEST_SPAN = 4.0  # days from a story's first article to its last
UNDATED = 0.9  # what likeness counts when the time between two groups is unknown
HOUSE_STYLE = 0.15  # the part of two articles' likeness that is put down to their coming from one outlet


@dataclass(eq=False, slots=True)
class Group:
    members: list[int]  # indexes of documents
    meaning: NDArray[np.float32]  # the sum of their embeddings
    marks: dict[str, float]  # the sum of their weights for terms and photos
    sparseness: float  # the sum of how little each says: near 1 for a headline, near 0 for an article
    days: list[float]  # the publication times that are known, in order
    outlets: set[str]
    stories: list[int]  # for each member that was placed before tonight, its story
    demands: float = 0.0  # the sum of the likeness that each asks of a partner

    def __len__(self) -> int:
        return len(self.members)

    def absorb(self, other: "Group") -> None:
        self.members += other.members
        self.meaning = self.meaning + other.meaning
        for mark, weight in other.marks.items():
            self.marks[mark] = self.marks.get(mark, 0) + weight
        self.sparseness += other.sparseness
        for day in other.days:
            insort(self.days, day)
        self.outlets |= other.outlets
        self.stories += other.stories
        self.demands += other.demands

    def likeness(self, other: "Group") -> float:
        """The mean similarity of an article from one to an article from the other: 1 for two copies."""
        ours, theirs = sorted((self.marks, other.marks), key=len)
        total = sum([weight * theirs[mark] for mark, weight in ours.items() if mark in theirs])
        return (total + float(self.meaning.dot(other.meaning))) / (len(self) * len(other))

    def plausibility(self, other: "Group") -> float:
        """How much their likeness counts towards being one story, given when and where they appeared."""
        in_house = len(self.outlets & other.outlets) / (len(self) * len(other))
        return self._timeliness(other) * (1 - HOUSE_STYLE * in_house)

    def _timeliness(self, other: "Group") -> float:
        if not (self.days and other.days):
            return UNDATED
        if max(self.days[-1], other.days[-1]) - min(self.days[0], other.days[0]) > LONGEST_SPAN:
            return 0
        gap = self.days[len(self.days) // 2] - other.days[len(other.days) // 2]
        return 1 / (1 + (gap / FADES_IN) ** 2)


Pair = tuple[Group, Group]
