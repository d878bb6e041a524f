"""Wire copy that several outlets ran counts once."""

from collections import Counter
from collections.abc import Sequence
from math import inf

from pipeline.stories.records import Document
from pipeline.stories.words import words

PHRASE_WORDS = 5
COMPARED_CHARACTERS = 3000
COPIED_SHARE = 0.6  # of the shorter article's phrases; two reports that quote one statement share far less


def first_versions(documents: Sequence[Document]) -> list[int]:
    """For each document, the index of the earliest one with the same text: its own, unless it is a copy."""
    versions = list(range(len(documents)))
    if len(documents) < 2:
        return versions
    phrases = [_phrases(document) for document in documents]
    first_use: dict[int, int] = {}
    for index in sorted(versions, key=lambda n: _moment(documents[n])):
        users = Counter(first_use[phrase] for phrase in phrases[index] if phrase in first_use)
        for earlier, shared in users.most_common(1):
            if shared >= COPIED_SHARE * min(len(phrases[index]), len(phrases[earlier])):
                versions[index] = earlier
        first_use.update(dict.fromkeys(phrases[index].difference(first_use), versions[index]))
    return versions


def independent_outlets(documents: Sequence[Document]) -> int:
    """The outlets that ran a report before anyone else did. An article with no source is its own outlet."""
    return len({documents[index].source or index for index in first_versions(documents)})


def _phrases(document: Document) -> set[int]:
    found = words(document.text[:COMPARED_CHARACTERS]) or words(document.title)
    starts = range(max(len(found) - PHRASE_WORDS + 1, bool(found)))
    return {hash(tuple(found[start : start + PHRASE_WORDS])) for start in starts}


def _moment(document: Document) -> float:
    return document.published.timestamp() if document.published else inf
