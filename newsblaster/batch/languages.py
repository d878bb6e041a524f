"""Reads the language that a row declares."""

import re
from functools import lru_cache

from newsblaster.config.locales import require_language
from newsblaster.formats.rows import Row

TAG = re.compile(r"[a-zA-Z]{2}([-_].*)?")


def read_language(row: Row) -> str:
    """Returns a tag, also for "English" or "eng". An unknown name is kept, so that the text decides."""
    typed = row.text("language")
    return typed if not typed or TAG.fullmatch(typed) else _find_tag(typed)


@lru_cache(256)
def _find_tag(name: str) -> str:
    try:
        return require_language(name)
    except ValueError:
        return name
