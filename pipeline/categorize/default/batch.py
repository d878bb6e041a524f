"""Items as the default method sees them. Each view is computed when first asked for, and once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import HashingVectorizer

from pipeline.categorize.records import Item, Task
from pipeline.encoders import Encoders, Matrix
from pipeline.text import opening

Scores = NDArray[np.float64]  # a row for each item, a column for each of the task's categories
T = TypeVar("T")

READ_CHARACTERS = 3000  # of one text; a story's subject is plain long before that
WORDING_CHARACTERS = 1500  # that two texts are compared by, which is most of the cost of learning
SHORT_CHARACTERS = 400  # a longer text has wording enough, and the image model reads only its start
ITEMS_AT_ONCE = 1000
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)\b")


def stemmed(text: str) -> str:
    return ENDING.sub("", text.lower())


NGRAMS = HashingVectorizer(
    preprocessor=stemmed, ngram_range=(1, 2), alternate_sign=False, norm=None, dtype=np.float32
)


@dataclass(frozen=True, slots=True)
class View:
    """A vector for each of the items that have the thing in question."""

    present: NDArray[np.bool_]
    vectors: Matrix

    @classmethod
    def of(cls, values: Sequence[T | None], encode: Callable[[list[T]], Matrix]) -> "View":
        there = [value for value in values if value]
        vectors = encode(there) if there else np.empty((0, 0), np.float32)
        return cls(np.array([bool(value) for value in values], bool), vectors)


class Batch:
    def __init__(self, items: Sequence[Item], task: Task, encoders: Encoders) -> None:
        self.items = items
        self._task, self._encoders = task, encoders
        self._sees = encoders.sees and task.subject == "photo"
        self.openings = [opening(item.title, item.text) for item in items]
        self.articles = [f"{item.title}\n{item.text[:READ_CHARACTERS]}".strip() for item in items]
        self.captions = [
            item.caption[:READ_CHARACTERS].strip() if task.subject == "photo" or not article else ""
            for item, article in zip(items, self.articles, strict=True)
        ]

    def __len__(self) -> int:
        return len(self.items)

    def take(self, rows: Iterable[int]) -> "Batch":
        return Batch([self.items[row] for row in rows], self._task, self._encoders)

    def parts(self) -> Iterator["Batch"]:
        """Few enough items at a time that their similarities to thousands of others take little memory."""
        rows = range(len(self))
        return (self.take(rows[start : start + ITEMS_AT_ONCE]) for start in rows[::ITEMS_AT_ONCE])

    @property
    def words(self) -> list[str]:
        """The text nearest to the item: a photo's caption, or else the article."""
        return [caption or article for caption, article in zip(self.captions, self.articles, strict=True)]

    @cached_property
    def ngrams(self) -> csr_matrix:
        """Counts of the stems and stem pairs at the start of `words`."""
        return NGRAMS.transform(text[:WORDING_CHARACTERS] for text in self.words)

    @cached_property
    def meaning(self) -> View:
        """Of `words`."""
        texts = [caption or start for caption, start in zip(self.captions, self.openings, strict=True)]
        return View.of(texts, self._encoders.texts)

    @cached_property
    def context(self) -> View:
        """The articles behind captions."""
        texts = [caption and start for caption, start in zip(self.captions, self.openings, strict=True)]
        return View.of(texts, self._encoders.texts)

    @cached_property
    def depiction(self) -> View:
        """The captions in the space of pictures, which tells who does what better than `meaning`."""
        return View.of(self.captions, self._encoders.prompts)

    @cached_property
    def second_reading(self) -> View:
        """Short `words` as the image model reads them, which knows more names and things than `meaning`."""
        short = [text if self._encoders.sees and len(text) <= SHORT_CHARACTERS else "" for text in self.words]
        return View.of(short, self._encoders.prompts)

    @cached_property
    def picture(self) -> View:
        return View.of([item.image if self._sees else None for item in self.items], self._encoders.photos)
