"""Ids and URL slugs, made from names as people type them."""

import re
import unicodedata
import zlib
from functools import lru_cache

MAX_SLUG_LENGTH = 50


@lru_cache(1024)
def slug(outlet: str) -> str:
    """Returns an outlet's name as it appears in URLs. A name without letters or digits gets a checksum."""
    words = "-".join(re.findall(r"\w+", outlet.casefold()))[:MAX_SLUG_LENGTH]
    return words or f"{zlib.crc32(outlet.encode()):x}"


def to_id(name: str) -> str:
    """Returns a name as an id: "Affected People" and "affected-people" both give "affected_people"."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name.casefold())))
