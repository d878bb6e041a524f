"""Finds the people that a text names."""

import re
from collections.abc import Sequence

from anyascii import anyascii

from pipeline.names.recognizer import PersonRecognizer
from pipeline.text.tokens import ENGLISH

_CREDIT = re.compile(r"(?:©|\b(?:Photo(?:graph)?(?::| by)|Credit:)).*|\([^()]*/[^()]*\)\W*$")
_CANDIDATE = re.compile(r"\w\W+[A-ZÀ-Þ]|^[A-ZÀ-Þ]\w+['’]s")


def find_people(text: str, language: str, recognizer: PersonRecognizer) -> list[str]:
    """Returns the fullest mention of each person, in order. The model reads only English."""
    text = _CREDIT.sub("", text)
    if language != ENGLISH or not _CANDIDATE.search(text):
        return []
    names: dict[str, str] = {}
    for start, end in recognizer.find_spans(text):
        if end - start > 1 and not text[start:end].islower():
            names.setdefault(person_key(text[start:end]), text[start:end])
    words = {key: set(key.split()) for key in names}
    return [name for key, name in names.items() if not any(words[key] < other for other in words.values())]


def find_people_in_batch(texts: Sequence[tuple[str, str]], recognizer: PersonRecognizer) -> list[list[str]]:
    """Returns the people of each text, which comes with its language."""
    return [find_people(text, language, recognizer) for text, language in texts]


def person_key(name: str) -> str:
    """Returns what the spellings of a name share, whatever their accents, case and punctuation."""
    return " ".join(re.findall(r"[a-z]+", anyascii(name).lower().replace("'", "")))
