"""Names as people type them."""

import re
import unicodedata


def to_id(name: str) -> str:
    """Both "Affected People" and "affected-people" give "affected_people"."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name.casefold())))
