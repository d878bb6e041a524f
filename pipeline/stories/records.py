"""The inputs and outputs of clustering and summarization."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple


@dataclass(frozen=True)
class StoryArticle:
    title: str
    text: str
    published: datetime | None = None
    outlet: str = ""
    language: str = ""  # as the publisher declares it
    photos: frozenset[str] = frozenset()
    story: int | None = None  # the story that it is already in
    max_snippet: int | None = None  # how many characters may be quoted; 0 allows only the headline
    genre: str = ""  # such as "news" or "opinion", where it is known
    apart_from: frozenset[int] = frozenset()  # the stories that the editor has taken it out of


@dataclass(frozen=True)
class Clustering:
    stories: list[int]  # one for each article
    merged: dict[int, int] = field(default_factory=dict)  # retired story -> the story that took its articles
    follows: dict[int, int] = field(default_factory=dict)  # new story -> the earlier story that it develops


class SummarySentence(NamedTuple):
    text: str
    article: int  # the index of the article that it is quoted from
