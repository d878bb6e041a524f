"""Rows as the site reads them. Times are the archive's own text."""

from typing import NamedTuple

from newsblaster.store.stories import Citation


class Filing(NamedTuple):
    label: str
    confidence: float
    evidence: list[str]
    accepted: bool


class Story(NamedTuple):
    id: int
    title: str
    started: str
    updated: str
    follows: int | None


class Installment(NamedTuple):
    edition: str
    title: str
    summary: list[Citation]
    whats_new: list[Citation]


class Report(NamedTuple):
    """An article, without its text."""

    id: int
    url: str
    outlet: str
    title: str
    dated: str
    edition: str
    max_snippet: int | None


class Appearance(NamedTuple):
    """A photo in one article."""

    photo: str
    position: int
    caption: str
    credit: str
    story: int
    url: str
    outlet: str
    title: str
    dated: str
    edition: str
    max_snippet: int | None
    large_preview: bool


class Photo(NamedTuple):
    id: str
    file: str
    width: int
    height: int
