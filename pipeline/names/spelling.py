"""Folds the spellings of a name into one, character by character, so that offsets stay valid."""

import unicodedata

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese
LETTER = rf"(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"  # vowel signs are not \w
END_OF_ALPHABETS = "\u0530"  # Latin, Greek and Cyrillic come before it


class _FoldingTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character < END_OF_ALPHABETS or "\u1e00" <= character < "\u2000":
            character = unicodedata.normalize("NFD", character)[0]
        self[code] = character.lower()[0]
        return self[code]


_TABLE = _FoldingTable(str.maketrans(dict(zip("-‐‑\u00a0’ʼıłŁøØςأإ", "    ''illooσاا", strict=True))))


def fold(text: str) -> str:
    """Returns the text in lower case, without accents, and with spaces for hyphens."""
    return text.translate(_TABLE)
