"""Finds the people that English texts name. The model is unreliable in other languages."""

import re
from collections.abc import Iterable, Sequence

from pipeline.names.candidates import Candidate, find_candidates
from pipeline.names.identity import fullest_mentions, person_key
from pipeline.names.places import MAX_CHARACTERS
from pipeline.names.recognizer import PersonRecognizer
from pipeline.names.spans import read_names
from pipeline.text.tokens import ENGLISH, normalize_text

__all__ = ["find_people", "find_people_in_batch", "person_key"]

_CREDIT = re.compile(r"(?:©|\b(?:Photo(?:graph)?(?::| by)|Credit:)).*|\([^()/]*/[^()]*\)\W*$")


def find_people(text: str, language: str, recognizer: PersonRecognizer) -> list[str]:
    """Returns the fullest mention of each person, in order and without titles."""
    return find_people_in_batch([(text, language)], recognizer)[0]


def find_people_in_batch(
    texts: Sequence[tuple[str, str]], recognizer: PersonRecognizer, *, full_names_only: bool = False
) -> list[list[str]]:
    """Returns the people of each text, which comes with its language. A name is tagged once for all texts."""
    candidates = [
        list(find_candidates(_opening(normalize_text(text)), recognizer.ordinary_words))
        if language == ENGLISH
        else []
        for text, language in texts
    ]
    names = _tag((c for found in candidates for c in found if len(c.words) > 1), recognizer)
    if full_names_only:
        return [
            fullest_mentions(name for c in found for name in names.get(c, ()) if " " in name)
            for found in candidates
        ]
    for found in candidates:  # a bare surname needs no tagging where its text has the full name
        known = {word for candidate in found for name in names.get(candidate, ()) for word in name.split()}
        found[:] = [c for c in found if len(c.words) > 1 or c.words[0] not in known]
    names |= _tag((c for found in candidates for c in found if len(c.words) == 1), recognizer)
    return [
        fullest_mentions(name for candidate in found for name in names[candidate]) for found in candidates
    ]


def _opening(text: str) -> str:
    """Returns the start of a text, without a photo credit and without a name that is cut short."""
    if len(text) > MAX_CHARACTERS:
        words = text[:MAX_CHARACTERS].split(" ")[:-1]
        while words and not words[-1].islower():
            words.pop()
        text = " ".join(words)
    return _CREDIT.sub("", text)


def _tag(candidates: Iterable[Candidate], recognizer: PersonRecognizer) -> dict[Candidate, list[str]]:
    distinct = list(dict.fromkeys(candidates))
    tags = recognizer.tag(candidate.snippet for candidate in distinct)
    return {
        candidate: list(
            read_names(candidate.words, tagged[len(candidate.before) :], recognizer.ordinary_words)
        )
        for candidate, tagged in zip(distinct, tags, strict=True)
    }
