"""Reads what people type into a search. scripts/7-matching.js does the same in the browser."""

import re

from newsblaster.errors import InputError
from newsblaster.formats.search_words import spell_out_umlauts, split_search_words
from newsblaster.store.text_search import Phrase, Term

MAX_QUERY_LENGTH = 300
MIN_STEM_LENGTH = 3  # letters before a plural ending or an asterisk
IGNORED_WORDS = frozenset({"a", "an", "the"})

_PART = re.compile(r'["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]?|([^\s"“”„«»「」、，]+)')
_POSSESSIVE = re.compile(r"['’]s$")
_SPELLED_UMLAUT = re.compile(r"(?<=[aou])e")
_PLURALS = (r"(?<=[^aeiou])y$", "ies"), (r"(s|x|z|ch|sh)$", r"\1es"), ("$", "s")
_NO_PLURALS = frozenset({"new", "news"})


def parse_terms(query: str) -> list[Term]:
    """Returns a term for each word, and for each phrase in quotation marks."""
    if len(query) > MAX_QUERY_LENGTH:
        raise InputError(f"A search may have up to {MAX_QUERY_LENGTH} characters.")
    parts = [part for part in dict.fromkeys(_PART.findall(query)) if split_search_words("".join(part))]
    parts = [part for part in parts if part[1].lower() not in IGNORED_WORDS] or parts
    return [_spellings(quoted) if quoted else _word_term(word) for quoted, word in parts]


def phrase_terms(text: str) -> list[Term]:
    """Returns the terms that find a whole text as one phrase."""
    return [_spellings(text)] if split_search_words(text) else []


def _word_term(typed: str) -> Term:
    text = _POSSESSIVE.sub("", typed) if split_search_words(typed[:-2]) else typed
    words = split_search_words(text)
    if text.endswith("*") and len(words[-1]) >= MIN_STEM_LENGTH:
        return _spellings(text, is_prefix=True)
    return [*_spellings(text), *([Phrase((*words[:-1], form))] for form in _other_numbers(words[-1]))]


def _spellings(text: str, is_prefix: bool = False) -> Term:
    """Returns a phrase as typed, and with its umlauts written the other way."""
    typed, spelled = (tuple(split_search_words(form)) for form in (text, spell_out_umlauts(text)))
    alternatives = [[Phrase(words, is_prefix)] for words in dict.fromkeys((typed, spelled))]
    # The index has "München" as "munchen" in its place, and "muenchen" apart. "Poet" must not find "pot".
    if marked := [Phrase((word,), is_prefix) for word in typed if _SPELLED_UMLAUT.search(word)]:
        alternatives.append([Phrase(tuple(_SPELLED_UMLAUT.sub("", w) for w in typed), is_prefix), *marked])
    return alternatives


def _other_numbers(word: str) -> list[str]:
    """Returns a word's regular English plural and singular. A stemmer would take "Harris" for "Harry"."""
    if not (word.isascii() and word.isalpha()) or len(word) < MIN_STEM_LENGTH or word in _NO_PLURALS:
        return []
    stems = word[:-1], word[:-2], f"{word[:-3]}y"
    return [_plural(word), *(s for s in stems if len(s) >= MIN_STEM_LENGTH and _plural(s) == word)]


def _plural(word: str) -> str:
    return next(re.sub(ending, plural, word) for ending, plural in _PLURALS if re.search(ending, word))
