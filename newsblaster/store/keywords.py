"""Effective keywords: the annotator's predictions, overridden by the editor's corrections.

A correction is a label whose task is one of the two below. Their hyphen keeps them apart from users' tasks.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from newsblaster.store import annotations
from newsblaster.store.archive import Archive, to_json_array

MISSING, WRONG = "missing-keyword", "wrong-keyword"
TASKS = {MISSING: "Missing keyword", WRONG: "Wrong keyword"}
LONGEST = 40
KEYWORD_PATTERN = re.compile(r"[^\W_]+(?:[ -][^\W_]+){0,3}")


class EffectiveKeyword(NamedTuple):
    word: str
    confidence: float
    accepted: bool  # whether the editor added or confirmed the keyword


def is_valid(word: str) -> bool:
    """Returns whether a word is allowed as a keyword, which also names a folder of the site."""
    return len(word) <= LONGEST and KEYWORD_PATTERN.fullmatch(word) is not None


def get_corrections(archive: Archive, photos: Collection[str] | None = None) -> dict[tuple[str, str], bool]:
    """Returns the editor's latest decision on whether each (photo, keyword) is visible."""
    condition = "task" if photos is None else "item IN (SELECT value FROM json_each(:photos)) AND +task"
    rows = archive.db.execute(
        f"""SELECT item, label, task FROM labels
        WHERE {condition} IN (:missing, :wrong) AND status = 'accepted' ORDER BY decided, id""",
        {"photos": to_json_array(photos or ()), "missing": MISSING, "wrong": WRONG},
    )
    return {(photo, word): task == MISSING for photo, word, task in rows}


def get_corrections_as_labels(
    archive: Archive, photos: Collection[str] | None = None
) -> list[tuple[str, str, str]]:
    """Returns the current corrections as (item, task, label)."""
    corrections = get_corrections(archive, photos)
    return [(photo, MISSING if visible else WRONG, word) for (photo, word), visible in corrections.items()]


def get_effective(archive: Archive, photo: str) -> list[EffectiveKeyword]:
    """Returns a photo's keywords, the most confident first."""
    corrections = {word: visible for (_, word), visible in get_corrections(archive, [photo]).items()}
    found = [EffectiveKeyword(word, 1.0, True) for word, visible in corrections.items() if visible]
    found += (
        EffectiveKeyword(word, confidence, False)
        for word, confidence in annotations.get_keywords(archive, photo).items()
        if word not in corrections and is_valid(word)
    )
    return sorted(found, key=lambda keyword: -keyword.confidence)
