"""Finds the counts of dead, injured, missing and infected that a later report has replaced."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from pipeline.stories.records import StoryArticle
from pipeline.text.phrases import Phrases, load_phrases

OPENING_CHARACTERS = 300  # later tolls are mostly those of past events
MAX_WORDS_BETWEEN = 4  # a number and the word that says what it counts
MIN_REVISED_SHARE = 0.5  # of the highest toll; a lower figure is a part of it, such as one country's dead

_CLAUSE_END = re.compile(r"[,;:.!?](?!\d)|\n")
_WORD = re.compile(r"(?<![\w$€£.,/-])(?:\d{1,3}(?:[,.\s]\d{3})+|\w+)(?![\w%/-]|[.,]\d)")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Toll(NamedTuple):
    kind: str
    number: int


def find_tolls(text: str, language: str) -> Iterator[Toll]:
    phrases = load_phrases(language)
    kinds = {
        "dead": phrases.dead,
        "injured": phrases.injured,
        "missing": phrases.missing,
        "cases": phrases.cases,
    }
    for clause in _CLAUSE_END.split(text):
        words = sorted((m.start(), m.end(), kind) for kind in kinds for m in kinds[kind].finditer(clause))
        numbers = list(_find_numbers(clause, phrases)) if words else []
        # Each word takes the nearest free number, so "12 dead and 40 hurt" gives two tolls.
        for start, end, kind in words:
            gaps = [
                (len(clause[min(end, m.end()) : max(start, m.start())].split()), m, n) for m, n in numbers
            ]
            if gaps:
                gap, match, number = min(gaps, key=lambda entry: entry[0])
                if gap <= MAX_WORDS_BETWEEN:
                    numbers.remove((match, number))
                    yield Toll(kind, number)


def find_outdated_tolls(articles: Sequence[StoryArticle], language: str) -> frozenset[Toll]:
    """Returns all reported tolls but the latest of each kind. Of equally recent ones, the highest holds."""
    reports: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
    for article in articles:
        time = article.published.timestamp() if article.published else -inf
        for text in article.title, article.text[:OPENING_CHARACTERS]:
            first_of_kind = dict(reversed(list(find_tolls(text[:OPENING_CHARACTERS], language))))
            for kind, number in first_of_kind.items():
                reports[kind].append((time, number))
    outdated: set[Toll] = set()
    for kind, entries in reports.items():
        highest = max(number for _, number in entries)
        _, latest = max(entry for entry in entries if entry[1] >= MIN_REVISED_SHARE * highest)
        outdated.update(Toll(kind, number) for _, number in entries if number != latest)
    return frozenset(outdated)


def _find_numbers(clause: str, phrases: Phrases) -> Iterator[tuple[re.Match[str], int]]:
    for match in _WORD.finditer(clause):
        word = match[0].lower()
        if _YEAR.fullmatch(word) or phrases.measure.match(clause, match.end() + 1):
            continue
        if word in phrases.numbers:
            yield match, phrases.numbers.index(word) + 2
        elif (digits := re.sub(r"[,.\s]", "", word)).isdecimal() and len(digits) < 10:
            yield match, int(digits)
