"""The inputs and outputs of annotators, and the interface that they share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.errors import UnusableInputError

KEYWORDS_PER_PHOTO = 5  # as in the papers


class Relation(NamedTuple):
    subject: str
    name: str  # such as "above" or "brighter"
    object: str


@dataclass(frozen=True, slots=True)
class CaptionTerms:
    """The words and relations that describe a photo. No word is tied to a region."""

    words: tuple[str, ...]
    relations: tuple[Relation, ...] = ()


@dataclass(frozen=True, slots=True)
class NamedRegions:
    mask: NDArray[np.uint8]  # The mask spans the photo at any resolution; its values index `words`.
    words: tuple[str | None, ...]  # A region with no name has None.
    relations: tuple[Relation, ...] = ()  # Only confident relations are listed.


class Keyword(NamedTuple):
    word: str
    confidence: float


class Annotation(NamedTuple):
    keywords: list[Keyword]  # best first
    regions: NamedRegions


def select_vocabulary(captions: Sequence[CaptionTerms], size: int) -> list[str]:
    """Returns the words that occur in the most captions, in alphabetical order."""
    counts = Counter(word for caption in captions for word in dict.fromkeys(caption.words))
    if not counts:
        raise UnusableInputError("No photo has a keyword or a caption to learn words from.")
    return sorted(word for word, _ in counts.most_common(size))


def label_matrix(captions: Sequence[CaptionTerms], words: Sequence[str]) -> NDArray[np.bool_]:
    """Returns a multi-hot matrix with a row for each caption and a column for each word."""
    columns = {word: column for column, word in enumerate(words)}
    labels = np.zeros((len(captions), len(words)), bool)
    for row, caption in zip(labels, captions, strict=True):
        row[[columns[word] for word in caption.words if word in columns]] = True
    return labels


class Annotator(Protocol):
    """A scikit-learn estimator whose samples are image files."""

    words_: NDArray[np.str_]

    def fit(self, X: Sequence[Path], y: Sequence[CaptionTerms]) -> Self: ...

    def predict_proba(self, X: Sequence[Path]) -> NDArray[np.float64]:
        """Returns a row for each photo, and a column for each of `words_`."""

    def name_regions(self, X: Sequence[Path]) -> list[NamedRegions]: ...
