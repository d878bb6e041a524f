"""What goes into clustering and summaries, and what comes out."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    published: datetime | None = None
    source: str = ""
    language: str = ""  # as the publisher declares it
    photos: frozenset[str] = frozenset()
    story: int | None = None  # the story that it is already in
    max_snippet: int | None = (
        None  # the characters that its publisher lets us quote; 0 allows the headline only
    )


@dataclass(frozen=True)
class Clustering:
    stories: list[int]  # one for each document
    merged: dict[int, int] = field(default_factory=dict)  # retired story -> the story that took its articles
    follows: dict[int, int] = field(default_factory=dict)  # new story -> the earlier story that it develops


class Sentence(NamedTuple):
    text: str
    article: int  # the index of the document in which it stands
