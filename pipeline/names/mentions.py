"""Finds the spans of a text that may name a place, with or without a case ending."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from pipeline.names.endings import takes_ending
from pipeline.names.gazetteer import Entry, Index, load_index
from pipeline.names.records import Kind
from pipeline.names.spelling import LETTER, UNSPACED, fold
from pipeline.text.tokens import ENGLISH

MAX_NAME_LENGTH = 48
_START = re.compile(rf"{LETTER}+|[{UNSPACED}]")
_ENGLISH_START = re.compile(rf"(?=[^\W\d_a-z])(?<!{LETTER}){LETTER}+")  # skips words in lower case
_ENDING = re.compile(f"{LETTER}*")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_KATAKANA_PAIR = re.compile("[\u30a1-\u30fa\u30fc]{2}")
_PROCLITICS = "وبلفהבלמוש"  # Arabic and Hebrew join "and", "in" and "to" to the next word


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    entries: list[Entry]
    is_inflected: bool


def find_mentions(text: str, language: str) -> Iterator[Mention]:
    """Yields the longest name at each position, without overlaps."""
    folded, is_lower_case = fold(text), text.islower()
    local = [load_index(language)]
    everything = [*local, load_index(None)]
    end = 0
    starts = _ENGLISH_START if language == ENGLISH and not is_lower_case else _START
    for word in starts.finditer(text):
        start = word.start()
        if start < end or not _may_start_name(folded[start : word.end() + 1], len(word[0]), language):
            continue
        is_plain_word = text[start].islower() and not is_lower_case
        mention = _match(text, folded, start, local if is_plain_word else everything, language)
        if not mention and text[start] in _PROCLITICS:
            mention = _match(text, folded, start + 1, everything, language)
        if mention and (
            entries := [e for e in mention.entries if _fits_case(e, text, mention, is_lower_case)]
        ):
            end = mention.end
            yield Mention(mention.start, end, entries, mention.is_inflected)


@lru_cache(maxsize=50_000)
def _may_start_name(window: str, length: int, language: str) -> bool:
    """Rules out most words at once. The window holds a folded word of this length and the next character."""
    indexes, word = [load_index(language), load_index(None)], window[:length]
    return (
        word[0] in _PROCLITICS
        or bool(_UNSPACED.match(word))
        or any(index.has_prefix(window) for index in indexes)
        or _match(word, word, 0, indexes, language) is not None
    )


def _match(text: str, folded: str, start: int, indexes: list[Index], language: str) -> Mention | None:
    window = folded[start : start + MAX_NAME_LENGTH]
    found: dict[tuple[int, bool], list[Entry]] = {}
    for index in indexes:
        for key in index.prefixes(window):
            end = start + len(key)
            if language == ENGLISH and folded[end : end + 1].isalpha():
                continue
            if _UNSPACED.match(key):
                ending = ""
                if _KATAKANA_PAIR.match(text, end - 1) or (start and _KATAKANA_PAIR.match(text, start - 1)):
                    continue  # part of a longer foreign word
            else:
                ending = _ENDING.match(folded, end)[0]  # type: ignore[index]
            if entries := [
                entry for entry in index.entries(key) if takes_ending(entry, key, ending, language)
            ]:
                found.setdefault((end + len(ending), not ending), []).extend(entries)
    if not found:
        return None
    end, is_exact = max(found)
    return Mention(start, end, found[end, is_exact], not is_exact)


def _fits_case(entry: Entry, text: str, mention: Mention, is_lower_case: bool) -> bool:
    name = text[mention.start : mention.end]
    if is_lower_case:
        return not (entry.is_acronym and entry.is_common_word)
    if entry.is_acronym:
        return name.isupper()
    if name[0].islower():  # many languages write a nation's adjective without a capital
        is_adjective = entry.kind is Kind.COUNTRY and mention.is_inflected and len(name) > 7
        return is_adjective or entry.kind is Kind.DEMONYM
    return True
