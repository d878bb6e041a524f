"""What annotators learn from, and what they tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray


class Relation(NamedTuple):
    subject: str
    name: str  # such as "above" or "brighter"
    object: str


@dataclass(frozen=True, slots=True)
class Wording:
    """What was said of a photo. No word is tied to a region."""

    words: tuple[str, ...]
    relations: tuple[Relation, ...] = ()


@dataclass(frozen=True, slots=True)
class NamedRegions:
    mask: NDArray[np.uint8]  # spans the whole photo, at any resolution; its values index `words`
    words: tuple[str | None, ...]  # None where a region has no name
    relations: tuple[Relation, ...] = ()  # those that are sure


class Annotator(Protocol):
    """A scikit-learn estimator whose samples are picture files."""

    words_: NDArray[np.str_]

    def fit(self, X: Sequence[Path], y: Sequence[Wording]) -> Self: ...

    def predict_proba(self, X: Sequence[Path]) -> NDArray[np.float64]:
        """A row for each photo, and a column for each of `words_`."""

    def name_regions(self, X: Sequence[Path]) -> list[NamedRegions]: ...
