"""The built-in words, and which other words may join them."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline.encoders import Encoders, Matrix
from pipeline.features.tagging import Word

NEAREST = 3  # listed words, by which another is judged
LEAD = 0.03  # of cosine, by which it must be more like the visible than like the rest

_LISTS = {
    name: [" ".join(entry.split()).split("/") for entry in entries.split(",")]
    for name, entries in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}


def _listed(name: str) -> tuple[str, ...]:
    return tuple(entry[0] for entry in _LISTS[name])


BUILT_IN = _listed("things") + _listed("scenes")
BACKDROPS, PEOPLE = _listed("backdrops"), _listed("people")
SCENES, COMMON = frozenset(_listed("scenes")), frozenset(_listed("common"))
BARRED, ABSTRACTIONS = frozenset(_listed("barred")), frozenset(_listed("abstractions"))
SYNONYMS = {word: entry[0] for entry in _LISTS["things"] + _LISTS["scenes"] for word in entry}


def as_keyword(typed: str) -> str:
    """In lower case and in the singular, and as the built-in vocabulary has it."""
    parts = typed.lower().split()
    if parts and " ".join(parts) not in SYNONYMS:
        parts[-1] = singular(parts[-1])
    word = " ".join(parts)
    return SYNONYMS.get(word, word)


def singular(noun: str) -> str:
    if noun in SYNONYMS or not noun.endswith(("s", "men", "children", "geese", "mice", "feet", "teeth")):
        return noun
    return {"leaves": "leaf", "shelves": "shelf"}.get(noun) or Word(noun, "NNS").lemma


def is_barred(word: str) -> bool:
    return not BARRED.isdisjoint(word.replace("-", " ").split())


def visible(words: Sequence[str], encoders: Encoders) -> list[str]:
    """Those that are no names, and are more like things and scenes than like kinds of people and ideas."""
    words = [word for word in words if _is_plain(word)]
    if not words:
        return []
    vectors = encoders.texts(words)

    def likeness(listed: Sequence[str]) -> Matrix:
        return np.asarray(np.sort(vectors @ encoders.shipped.texts(listed).T)[:, -NEAREST:].mean(axis=1))

    leads = likeness(BUILT_IN) - likeness(sorted({*PEOPLE, *ABSTRACTIONS, *BARRED}))
    return [word for word, lead in zip(words, leads, strict=True) if lead > LEAD]


def prompts(words: Sequence[str], encoders: Encoders) -> Matrix:
    return encoders.prompts([f"a photo of {word}" for word in words])


def _is_plain(word: str) -> bool:
    from textblob.en import lexicon  # which has names only with their capitals

    parts = word.replace("-", " ").split()
    if not parts or is_barred(word) or parts[-1] in (*PEOPLE, *ABSTRACTIONS):
        return False
    return all(part in lexicon for part in parts)
