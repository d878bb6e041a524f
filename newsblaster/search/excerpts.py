"""Cuts the passage that shows why a result matched."""

import threading
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from newsblaster.formats.search_words import locate_words
from newsblaster.store.text_search import Phrase, Term

MAX_EXCERPT_LENGTH = 200
MAX_REVEALED_LENGTH = 1200  # characters of one article, over all searches
MAX_CANDIDATES = 50  # places at which an excerpt may begin


class Occurrence(NamedTuple):
    start: int
    end: int
    term: int


class Excerpt(NamedTuple):
    text: str = ""
    highlights: tuple[tuple[int, int], ...] = ()  # the start and end of each match in `text`


class ExcerptBudget:
    """Remembers what excerpts have shown of each text, so that many searches do not add up to all of it."""

    def __init__(self) -> None:
        self._shown: dict[Hashable, int] = {}  # a bit for each character
        self._lock = threading.Lock()

    def try_reveal(self, key: Hashable, start: int, end: int, limit: int) -> bool:
        with self._lock:
            shown = self._shown.get(key, 0) | (1 << end) - (1 << start)
            if fits := shown.bit_count() <= limit:
                self._shown[key] = shown
            return fits


def find_occurrences(text: str, terms: Sequence[Term]) -> list[Occurrence]:
    located = list(locate_words(text))
    words = [word for word, _, _ in located]
    found = {
        Occurrence(located[first][1], located[first + len(phrase.words) - 1][2], number)
        for number, term in enumerate(terms)
        for phrase, *_ in term
        for first, word in enumerate(words)
        if word.startswith(phrase.words[0]) and _begins_with(words[first : first + len(phrase.words)], phrase)
    }
    return sorted(found)


def count_terms(occurrences: Sequence[Occurrence]) -> int:
    return len({occurrence.term for occurrence in occurrences})


def choose_passage(text: str, occurrences: Sequence[Occurrence], length: int) -> tuple[int, int]:
    """Returns the bounds of the first passage with the most terms. With its ellipses, it fits the length."""
    if len(text) <= length:
        return 0, len(text)
    length = max(length - 2, 0)

    def around(match: Occurrence) -> tuple[int, int]:
        lead = max(length - (match.end - match.start), 0) // 3
        start = max(match.start - lead, text.rfind("\n", 0, match.start) + 1)
        if start and not text[start - 1].isspace():
            start = text.find(" ", start, match.start) + 1 or start
        end = min(start + length, len(text))
        if (space := text.rfind(" ", match.end, end + 1)) >= 0 and end < len(text):
            end = space
        return start, end

    passages = map(around, occurrences[:MAX_CANDIDATES])
    return max(passages, key=lambda bounds: count_terms(_within(occurrences, *bounds)))


def cut_excerpt(text: str, occurrences: Sequence[Occurrence], start: int, end: int) -> Excerpt:
    if not (shown := _within(occurrences, start, end)):
        return Excerpt()
    before = "…" if start and text[start - 1] != "\n" else ""
    after = "…" if text[end:].strip() else ""
    highlights: list[tuple[int, int]] = []
    for match in shown:
        left, right = (bound - start + len(before) for bound in match[:2])
        if not highlights or left >= highlights[-1][1]:
            highlights.append((left, right))
    return Excerpt(before + text[start:end].replace("\n", " ").rstrip() + after, tuple(highlights))


def _within(occurrences: Sequence[Occurrence], start: int, end: int) -> list[Occurrence]:
    return [match for match in occurrences if start <= match.start and match.end <= end]


def _begins_with(words: list[str], phrase: Phrase) -> bool:
    if phrase.is_prefix:
        words[-1] = words[-1][: len(phrase.words[-1])]
    return tuple(words) == phrase.words
