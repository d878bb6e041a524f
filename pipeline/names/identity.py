"""Decides which mentions name the same person."""

import re
from collections.abc import Iterable

from anyascii import anyascii

SUFFIX = re.compile(r"[JS]r\.?|[IVX]{2,5}")
_GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "iv"})
MIN_RESPELLED_LENGTH = 4  # "Li" and "Ly" are two names
# Where romanizations of one name differ, in the order of application.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^m[ou]ham+[ae]d$", "muhamad"),
        (r"y|(?<=[ieyk])j$", "i"),
        (r"ks", "x"),
        (r"(?<=[aou])e(?=[a-z]{2})", ""),  # an umlaut written out
        (r"([^aeou])\1+", r"\1"),
    )
]


def person_key(name: str) -> str:
    """Returns what the spellings of a name share. It is not meant for display.

    Accents, case, punctuation, romanization and a single middle initial do not count. "Jr." does.
    """
    words = re.findall(r"[a-z]+", anyascii(name).lower().replace("'", ""))
    if len(words) > 2 and len(words[1]) == 1 < min(len(words[0]), len(words[2])):
        del words[1]
    return " ".join(map(_respell, words))


def _respell(word: str) -> str:
    if len(word) >= MIN_RESPELLED_LENGTH:
        for pattern, replacement in _RESPELLINGS:
            word = pattern.sub(replacement, word)
    return word


def fullest_mentions(names: Iterable[str]) -> list[str]:
    """Returns the fullest of one text's mentions of each person, in order."""
    by_key: dict[str, str] = {}
    for name in names:
        key = person_key(name)
        by_key[key] = max(by_key.get(key, ""), name, key=len)
    return [name for key, name in by_key.items() if not any(_is_short_for(key, other) for other in by_key)]


def _is_short_for(key: str, other: str) -> bool:
    words, other_words = set(key.split()), set(other.split())
    is_relative = len(words) > 1 and bool((other_words - words) & _GENERATIONS)
    return words < other_words and not is_relative
