"""Reduces a word to a key that its spellings in other languages and scripts are likely to share."""

import re
import unicodedata

from anyascii import anyascii

KEY_LETTERS = 6  # endings differ most between languages
_SOUNDS = {
    "ph": "f", "dzh": "j", "ts": "s", "x": "ks", "c(?=[eiy])": "s", "[cq]": "k", "w": "v", "z": "s",
    "[yj]": "i", r"h|\W": "", r"([^aeiou\d])\1": r"\1",
}  # fmt: skip
_RULES = [(re.compile(pattern), replacement) for pattern, replacement in _SOUNDS.items()]


def spelling_key(word: str) -> str:
    """Returns "bitkoi" for "Bitcoin" and for "биткоин". Figures and East Asian words stay as they are."""
    if word[0].isdigit() or unicodedata.east_asian_width(word[0]) == "W":
        return word
    key = anyascii(word).lower()
    for pattern, replacement in _RULES:
        key = pattern.sub(replacement, key)
    return key[:KEY_LETTERS] or word
