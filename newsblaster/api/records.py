"""The types of the API's rows and arguments. Rows are plain dicts, and times are ISO 8601 text in UTC."""

from collections.abc import Iterable
from datetime import date
from typing import TypedDict

from newsblaster.store.story_versions import Citation


class FilterOptions(TypedDict, total=False):
    first_day: date | str
    last_day: date | str
    outlet: str
    section: str
    language: str
    labels: Iterable[str]  # each TASK=LABEL


class ImageRow(TypedDict):
    photo: str
    url: str
    caption: str
    credit: str
    alt: str


class ArticleRow(TypedDict):
    id: int
    url: str
    source: str
    title: str
    published: str | None
    fetched: str
    authors: list[str]
    language: str
    publisher_section: str
    summary: str
    text: str
    story: int | None
    images: list[ImageRow]
    precision: str | None
    utc_offset: int | None
    revision: str | None
    revised: str | None
    withdrawn: str | None
    genre: str


class PhotoRow(TypedDict):
    id: str
    width: int
    height: int
    first_seen: str
    file: str
    labels: dict[str, str]
    confidences: dict[str, float]
    keywords: list[str]
    caption: str | None
    credit: str | None
    outlet: str | None
    url: str | None
    image_url: str | None


class StoryRow(TypedDict):
    id: int
    title: str
    section: str | None
    confidence: float | None
    summary: str
    sentences: list[Citation]
    whats_new: list[Citation]
    outlets: int
    started: str
    updated: str
    follows: int | None


class LabelRow(TypedDict):
    id: int
    item: str
    task: str
    label: str
    status: str
    votes: int
    suggested: str
    decided: str | None
    formerly_accepted: str | None  # set on a label that was handed back to the model


class _ResultRow(TypedDict):
    score: float
    match: bool
    date: str
    outlet: str
    url: str
    language: str
    story: int | None
    field: str | None
    excerpt: str
    highlights: list[tuple[int, int]]


class TextResultRow(_ResultRow):
    """A story or an article. The date, outlet, address and excerpt are those of `article`."""

    id: int
    title: str
    section: str | None
    article: int


class PhotoResultRow(_ResultRow):
    id: str
    caption: str
    credit: str
    keywords: list[str]
    labels: dict[str, str]
    file: str
