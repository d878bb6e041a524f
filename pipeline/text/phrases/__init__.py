"""Loads the model-written phrases that mark kinds of sentence and headline, from one file per language.

Each entry is a regular expression that matches whole words. Its line breaks and indentation are ignored.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

_NOTHING = re.compile("(?!)")


class Phrases(NamedTuple):
    notice: re.Pattern[str] = _NOTHING  # greetings, pitches, corrections and translation notices
    reference: re.Pattern[str] = _NOTHING  # words that point at an earlier sentence
    personal: re.Pattern[str] = _NOTHING  # the first and second person
    opinion: re.Pattern[str] = _NOTHING  # what a headline calls an opinion piece
    teaser: re.Pattern[str] = _NOTHING  # headlines that withhold the news, and live blogs
    slant: re.Pattern[str] = _NOTHING  # words that take a side
    dead: re.Pattern[str] = _NOTHING
    injured: re.Pattern[str] = _NOTHING
    missing: re.Pattern[str] = _NOTHING
    cases: re.Pattern[str] = _NOTHING
    measure: re.Pattern[str] = _NOTHING  # units and months, which show that a number does not count people
    numbers: tuple[str, ...] = ()  # the words for two, three and so on


@cache
def load_phrases(language: str) -> Phrases:
    """Returns the language's phrases. In a language without a file they match nothing."""
    paths = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
    if language not in paths:
        return Phrases()
    entries = tomllib.loads(paths[language].read_text("utf-8"))
    numbers = tuple(entries.pop("numbers").split())
    return Phrases(numbers=numbers, **{name: _compile(source) for name, source in entries.items()})


def _compile(source: str) -> re.Pattern[str]:
    joined = "".join(map(str.strip, source.splitlines()))
    return re.compile(rf"(?<!\w)(?:{joined})(?!\w)", re.IGNORECASE)
