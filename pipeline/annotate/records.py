"""What annotators learn from, and what they tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

KEYWORDS = 5  # how many an annotator gives a photo, as in the papers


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


class Keyword(NamedTuple):
    word: str
    confidence: float


class Annotation(NamedTuple):
    keywords: list[Keyword]  # best first
    regions: NamedRegions


def mentions(wordings: Sequence[Wording], words: Sequence[str]) -> NDArray[np.bool_]:
    """A row for each wording, and a column for each word."""
    columns = {word: column for column, word in enumerate(words)}
    said = np.zeros((len(wordings), len(words)), bool)
    for row, wording in zip(said, wordings, strict=True):
        row[[columns[word] for word in wording.words if word in columns]] = True
    return said


class Annotator(Protocol):
    """A scikit-learn estimator whose samples are picture files."""

    words_: NDArray[np.str_]

    def fit(self, X: Sequence[Path], y: Sequence[Wording]) -> Self: ...

    def predict_proba(self, X: Sequence[Path]) -> NDArray[np.float64]:
        """A row for each photo, and a column for each of `words_`."""

    def name_regions(self, X: Sequence[Path]) -> list[NamedRegions]: ...
