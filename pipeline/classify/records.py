"""The records of classification: tasks, samples and predictions."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

# The names are listed apart from their estimators, so that checking a config does not import those.
METHOD_NAMES = (
    *("default", "rocchio", "naive-bayes", "knn", "svm", "tree", "forest", "bins", "density", "rules"),
    *("subject-verb", "color", "sift-vlad", "confident-image"),
)

# Why labels cannot show overall accuracy: they are few, leave out common categories, or are corrections.
LabelBias = Literal["", "few", "categories", "corrections"]

PREVIOUS_MODEL_KEY = "previous model"  # among the accuracies of the methods that were compared
UNSURE_CONFIDENCE = 0.49  # the highest that the site shows as "not sure"
MAX_ARTICLES_PER_STORY = 3  # a labelled story is trained and tested on at most this many


@dataclass(frozen=True, slots=True)
class Category:
    id: str
    name: str
    description: str = ""


@dataclass(frozen=True, slots=True)
class Task:
    """A set of categories that are mutually exclusive and exhaustive."""

    id: str
    name: str
    subject: Literal["story", "article", "photo"]
    categories: tuple[Category, ...]
    parent: tuple[str, str] | None = None  # the task and category whose photos this one subdivides
    country: str = ""  # the ISO 3166 code of the country whose news is the category `home`
    home: str = ""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(category.id for category in self.categories)


@dataclass(frozen=True, slots=True)
class Sample:
    """A classifier's input: an article, or a photo with its article. Any field may be empty."""

    title: str = ""
    text: str = ""
    caption: str = ""
    image: Path | None = None
    url: str = ""  # the article's URL
    publisher_section: str = ""  # in the publisher's own words, from the page or its feed
    source_section: str = ""  # the section that the config gives the article's source
    language: str = ""  # as the page or its feed declares it
    genre_hints: tuple[str, ...] = ()  # schema.org types, labels on the page, and feed categories
    # A photo that is not in the category that the task subdivides is not worth the slowest features.
    is_outside_parent: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class LabelledSample:
    sample: Sample
    label: str
    group: str = ""  # samples from one story share a group, and stay in one fold


@dataclass(frozen=True, slots=True)
class Prediction:
    label: str
    confidence: float
    probabilities: dict[str, float]
    evidence: tuple[str, ...] = ()  # the words that decided the label, where a method can tell


@dataclass(frozen=True, slots=True)
class MethodSpec:
    """A method's name and the values of its options."""

    method: str = "default"
    options: Mapping[str, object] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Move:
    """The untouched items that a new model would take from one category to another."""

    # The archive stores these as JSON, so the field names here and in `SweepingChange` are fixed.
    source: str
    target: str
    count: int
    examples: list[str]


@dataclass(frozen=True, slots=True)
class SweepingChange:
    compared: int  # untouched items
    moves: list[Move]  # those that the labels do not bear out, the largest first

    @property
    def moved(self) -> int:
        return sum(move.count for move in self.moves)

    @property
    def targets(self) -> set[str]:
        """The categories that gain much. A stray item or two may move anywhere."""
        gains = Counter[str]()
        for move in self.moves:
            gains[move.target] += move.count
        return {target for target, gain in gains.items() if gain >= gains.total() / len(gains) / 2}


def group_by_item(task: Task, labelled_samples: Iterable[LabelledSample]) -> list[list[LabelledSample]]:
    """Groups the samples by labelled item. A story is one item, however many articles it has."""
    by_item: dict[object, list[LabelledSample]] = {}
    for index, labelled in enumerate(labelled_samples):
        is_story = task.subject == "story" and labelled.group
        by_item.setdefault((labelled.group, labelled.label) if is_story else index, []).append(labelled)
    return [members[:MAX_ARTICLES_PER_STORY] for members in by_item.values()]
