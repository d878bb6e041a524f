"""Finds the spans of a text that may name a place, with or without a case ending."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline.names.gazetteer import MIN_PROMINENCE_TO_INFLECT, MIN_STEM_LENGTH, Entry, Index, load_index
from pipeline.names.records import Kind
from pipeline.names.spelling import LETTER, UNSPACED, fold
from pipeline.text.tokens import ENGLISH

MAX_NAME_LENGTH = 48
MAX_ENDING_LENGTH = 3
MAX_ADJECTIVE_ENDING_LENGTH = 7  # "-ijskogo", "-ischen"
_START = re.compile(rf"{LETTER}+|[{UNSPACED}]")
_ENDING = re.compile(f"{LETTER}*")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_KATAKANA_PAIR = re.compile("[\u30a1-\u30fa\u30fc]{2}")
_HANGUL = re.compile("[\uac00-\ud7a3]")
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
    for word in _START.finditer(text):
        start = word.start()
        is_plain_word = text[start].islower() and not is_lower_case
        if start < end or (is_plain_word and language == ENGLISH):
            continue
        mention = _match(text, folded, start, local if is_plain_word else everything, language)
        if not mention and text[start] in _PROCLITICS:
            mention = _match(text, folded, start + 1, everything, language)
        if mention and (
            entries := [e for e in mention.entries if _fits_case(e, text, mention, is_lower_case)]
        ):
            end = mention.end
            yield Mention(mention.start, end, entries, mention.is_inflected)


def _match(text: str, folded: str, start: int, indexes: list[Index], language: str) -> Mention | None:
    window = folded[start : start + MAX_NAME_LENGTH]
    found: dict[tuple[int, bool], list[Entry]] = {}
    for index in indexes:
        for key in index.prefixes(window):
            end = start + len(key)
            if _UNSPACED.match(key):
                ending = ""
                if _KATAKANA_PAIR.match(text, end - 1) or (start and _KATAKANA_PAIR.match(text, start - 1)):
                    continue  # part of a longer foreign word
            else:
                ending = _ENDING.match(folded, end)[0]  # type: ignore[index]
            if ending and language == ENGLISH:
                continue
            if entries := [entry for entry in index.entries(key) if _takes_ending(entry, key, ending)]:
                found.setdefault((end + len(ending), not ending), []).extend(entries)
    if not found:
        return None
    end, is_exact = max(found)
    return Mention(start, end, found[end, is_exact], not is_exact)


def _takes_ending(entry: Entry, key: str, ending: str) -> bool:
    if not ending:
        return not entry.is_stem
    if entry.prominence < MIN_PROMINENCE_TO_INFLECT or entry.is_acronym:
        return False
    if len(key) < MIN_STEM_LENGTH and not _HANGUL.match(key):  # a Hangul character is a whole syllable
        return False
    forms_adjective = entry.kind in {Kind.COUNTRY, Kind.DEMONYM} and len(key) > MIN_STEM_LENGTH
    return len(ending) <= (MAX_ADJECTIVE_ENDING_LENGTH if forms_adjective else MAX_ENDING_LENGTH)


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
