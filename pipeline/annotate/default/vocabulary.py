"""The built-in keywords, and the test of which other words may become keywords."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline.annotate.default.roles import ROLES
from pipeline.encoders import Encoders, Matrix
from pipeline.text.tagging import TaggedWord

NEIGHBOURS = 3  # A new word is judged by this many of the nearest listed words.
MIN_MARGIN = 0.03  # Its similarity to visible things must exceed that to the other lists by this much.

_LISTS = {
    name: [" ".join(entry.split()).split("/") for entry in entries.split(",")]
    for name, entries in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


def _word_list(name: str) -> tuple[str, ...]:
    return tuple(entry[0] for entry in _LISTS[name])


BUILT_IN = _word_list("things") + _word_list("scenes")
BACKGROUNDS, PEOPLE = _word_list("backgrounds"), _word_list("people")
SCENES, COMMON = frozenset(_word_list("scenes")), frozenset(_word_list("common"))
BLOCKED, ABSTRACTIONS = frozenset(_word_list("blocked")), frozenset(_word_list("abstractions"))
SYNONYMS = {word: entry[0] for entry in _LISTS["things"] + _LISTS["scenes"] for word in entry}


def normalize_keyword(text: str) -> str:
    """Returns the word in lower case and in the singular, or its built-in synonym if it has one."""
    parts = text.lower().split()
    if parts and " ".join(parts) not in SYNONYMS:
        parts[-1] = singularize(parts[-1])
    word = " ".join(parts)
    return SYNONYMS.get(word, word)


def singularize(noun: str) -> str:
    if noun in SYNONYMS or not noun.endswith(("s", "men", "children", "geese", "mice", "feet", "teeth")):
        return noun
    return {"leaves": "leaf", "shelves": "shelf"}.get(noun) or TaggedWord(noun, "NNS").lemma


def is_blocked(word: str) -> bool:
    return not BLOCKED.isdisjoint(word.replace("-", " ").split())


def filter_visible(words: Sequence[str], encoders: Encoders) -> list[str]:
    """Keeps the words that are not names, and are closer to things and scenes than to people and ideas."""
    words = [word for word in words if _is_candidate(word)]
    if not words:
        return []
    vectors = encoders.texts(words)

    def similarity_to(listed: Sequence[str]) -> Matrix:
        return np.asarray(np.sort(vectors @ encoders.shipped.texts(listed).T)[:, -NEIGHBOURS:].mean(axis=1))

    visible = [word for word in BUILT_IN if word not in ROLES]
    margins = similarity_to(visible) - similarity_to(sorted({*ROLES, *PEOPLE, *ABSTRACTIONS, *BLOCKED}))
    return [word for word, margin in zip(words, margins, strict=True) if margin > MIN_MARGIN]


def encode_prompts(words: Sequence[str], encoders: Encoders) -> Matrix:
    return encoders.prompts([f"a photo of {word}" for word in words])


def _is_candidate(word: str) -> bool:
    from textblob.en import lexicon  # The lexicon has proper names only in their capitalized form.

    parts = word.replace("-", " ").split()
    if not parts or is_blocked(word) or parts[-1] in (*PEOPLE, *ABSTRACTIONS):
        return False
    return all(part in lexicon for part in parts)
