"""Tasks, the items that they sort, and what comes of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

# Listed apart from their estimators, so that a config is checked without loading them.
METHOD_NAMES = (
    *("default", "rocchio", "naive-bayes", "knn", "svm", "tree", "forest", "bins", "density", "rules"),
    *("subject-verb", "color", "sift-vlad", "confident-image"),
)

MOST_ARTICLES = 3  # that stand for one labelled story


@dataclass(frozen=True, slots=True)
class Category:
    id: str
    name: str
    description: str = ""


@dataclass(frozen=True, slots=True)
class Task:
    """Categories that are mutually exclusive and exhaustive."""

    id: str
    name: str
    subject: Literal["story", "photo"]
    categories: tuple[Category, ...]
    parent: tuple[str, str] | None = None  # the task and category whose photos this one subdivides

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(category.id for category in self.categories)


@dataclass(frozen=True, slots=True)
class Item:
    """An article, or a photo with its article. Any field may be empty."""

    title: str = ""
    text: str = ""
    caption: str = ""
    image: Path | None = None
    url: str = ""  # of the article
    publisher_section: str = ""  # in the publisher's own words, from the page or its feed
    source_section: str = ""  # the section that the config gives the article's source


@dataclass(frozen=True, slots=True)
class Example:
    item: Item
    label: str
    group: str = ""  # examples from one story share it, and stay in one fold


@dataclass(frozen=True, slots=True)
class Prediction:
    label: str
    confidence: float
    probabilities: dict[str, float]
    evidence: tuple[str, ...] = ()  # the words that decided it, where a method can tell


@dataclass(frozen=True, slots=True)
class Recipe:
    """A method by name, and the values of its options."""

    method: str = "default"
    options: Mapping[str, object] = field(default_factory=dict, hash=False)


def decisions(task: Task, examples: Iterable[Example]) -> list[list[Example]]:
    """The examples of each label that someone gave. A story's is one label, however many articles it has."""
    found: dict[object, list[Example]] = {}
    for number, example in enumerate(examples):
        of_story = task.subject == "story" and example.group
        found.setdefault((example.group, example.label) if of_story else number, []).append(example)
    return [articles[:MOST_ARTICLES] for articles in found.values()]
