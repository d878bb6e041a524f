"""Splits text into the words that search compares. scripts/7-matching.js does the same in the browser.

The archive's indexes delete a text by its words, so a change here needs a migration that rebuilds them.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

# Thai to Korean. Each character counts as a word, so that any run of them can be found as a phrase.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
)
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]")  # and optional vowel points
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ς": "σ"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe"})
_UMLAUT_WORD = re.compile(r"\b(?=[^\W_]*[äöüø])[^\W_]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_WORD = re.compile(r"[0-9a-z\x80-\U0010ffff]+")
_WRITTEN_WORD = re.compile(
    rf"[{_UNSPACED}]|[^\s{_UNSPACED}\x00-/:-@\[-`{{-\xa9«»\u2010-\u2027\u3001-\u3003]+"
)


def normalize(text: str) -> str:
    """Returns text in lower case and without accents, with only ASCII characters between its words."""
    return _NOT_ASCII.sub(lambda run: _normalize_run(run[0]), text.lower())


def split_search_words(text: str) -> list[str]:
    return _WORD.findall(normalize(text))


def spell_out_umlauts(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().translate(_UMLAUTS)


def find_other_spellings(text: str) -> str:
    """Returns the words that have umlauts as they are typed without them: "muenchen" for "München"."""
    composed = unicodedata.normalize("NFC", text).lower()
    if not any(chr(umlaut) in composed for umlaut in _UMLAUTS):
        return ""
    return normalize(spell_out_umlauts(" ".join(_UMLAUT_WORD.findall(composed))))


def locate_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields each search word with its start and end in the text."""
    for written in _WRITTEN_WORD.finditer(text):
        for word in split_search_words(written[0]):
            yield word, written.start(), written.end()


@lru_cache(4096)
def _normalize_run(run: str) -> str:
    decomposed = unicodedata.normalize("NFKD", _blank_punctuation(run.replace("\xad", ""))).casefold()
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", decomposed)).translate(_PLAIN_LETTERS)
    return _UNSPACED_CHARACTER.sub(r" \g<0> ", _blank_punctuation(plain))


def _blank_punctuation(text: str) -> str:
    return "".join(character if unicodedata.category(character)[0] in "LMN" else " " for character in text)
