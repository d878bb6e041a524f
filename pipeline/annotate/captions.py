"""Parses an English caption into the common nouns that it mentions, and the relations between them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import sentencex

from pipeline.annotate.default.roles import ROLES, is_supported
from pipeline.annotate.default.vocabulary import ABSTRACTIONS, SYNONYMS, is_blocked, singularize
from pipeline.annotate.records import CaptionTerms, Relation
from pipeline.text.tagging import TaggedWord, tag_words

MAX_CHARACTERS = 600  # Later text is background.

# Maps the words between two nouns to the relation that they state. A leading "-" swaps the nouns.
RELATION_PHRASES = {
    "above|over": "above",
    "below|beneath|under|underneath": "below",
    "on top of|atop|on|upon|aboard": "on top of",
    "beside|next to|alongside": "beside",
    "near|close to": "near",
    "far from": "far from",
    "behind": "behind",
    "in front of": "-behind",
    "in|inside|amid|among|within": "in",
    "(?:to|on) the left of|left of": "left",
    "(?:to|on) the right of|right of": "right",
    "(?:larger|bigger|wider) than": "larger",
    "smaller than": "smaller",
    "(?:taller|higher) than": "taller",
    "(?:shorter|lower) than": "shorter",
    "(?:brighter|lighter) than": "brighter",
    "darker than": "-brighter",
    "greener than": "greener",
    "bluer than": "bluer",
    "rougher than": "more textured",
    "smoother than": "-more textured",
    "similar to": "similar",
}
_RELATION_PHRASE = re.compile(r"\b(?:" + "|".join(f"({phrase})" for phrase in RELATION_PHRASES) + r")\b")
_COMMON_WORD = re.compile(r"[a-z][a-z-]+[a-z]")  # not a name, number or abbreviation
_RELATION_NOUNS = {"top", "front", "left", "right"}
# These parts of speech may stand between two nouns, beside the relation phrase.
_FILLER_TAGS = ("DT", "JJ", "VB", "RB", "RP", "CD", "PRP$")


class _NounPhrase(NamedTuple):
    nouns: tuple[str, ...]  # Relations refer to the last noun. A proper name has no nouns.
    start: int
    end: int


def parse_caption(caption: str) -> CaptionTerms:
    nouns: list[str] = []
    relations: list[Relation] = []
    for sentence in sentencex.segment("en", caption.strip()[:MAX_CHARACTERS]):
        words = _retag_leading_name(tag_words(sentence), sentence)
        phrases = list(_noun_phrases(words))
        nouns += [noun for phrase in phrases for noun in phrase.nouns]
        for first, second in pairwise(phrases):
            if first.nouns and second.nouns and first.nouns[-1] != second.nouns[-1]:
                between = words[first.end : second.start]
                relations += _relations_between(first.nouns[-1], between, second.nouns[-1])
    return CaptionTerms(tuple(dict.fromkeys(nouns)), tuple(dict.fromkeys(relations)))


def parse_relation(text: str) -> Relation | None:
    """Parses two keywords joined by a relation phrase, as in "polar bear on ice"."""
    text = " ".join(text.lower().split())
    if not (match := _find_relation_phrase(text)):
        return None
    subject, object_ = text[: match.start()].strip(), text[match.end() :].strip()
    return _build_relation(subject, match, object_) if subject and object_ else None


def _retag_leading_name(words: list[TaggedWord], sentence: str) -> list[TaggedWord]:
    """Tags a singular noun with no article, as in "Bush speaks", as a name unless it is a known keyword."""
    if words and words[0].tag == "NN" and sentence.lstrip()[0].isupper():
        is_known = words[0].text in SYNONYMS or (len(words) > 1 and _compound_ending_at(words, 1) in SYNONYMS)
        return words if is_known else [TaggedWord(words[0].text.title(), "NNP"), *words[1:]]
    return words


def _noun_phrases(words: list[TaggedWord]) -> Iterator[_NounPhrase]:
    for is_noun, run in groupby(range(len(words)), lambda index: _is_noun(words, index)):
        if is_noun:
            indices = list(run)
            yield _NounPhrase(_nouns_in_phrase(words, indices[0], indices[-1]), indices[0], indices[-1] + 1)


def _is_noun(words: list[TaggedWord], index: int) -> bool:
    """Corrects the tagger, which takes many verbs for nouns, as in "smoke rises" and "firefighters work"."""
    word, previous = words[index], words[index - 1] if index else TaggedWord("", "")
    if _compound_ending_at(words, index) in SYNONYMS:
        return True
    if not word.is_noun or word.text.lower() in _RELATION_NOUNS:
        return False
    follows_subject = previous.is_noun and previous.is_plural != word.is_plural
    return not (follows_subject and word.can_be_verb and singularize(word.text) not in SYNONYMS)


def _compound_ending_at(words: list[TaggedWord], index: int) -> str:
    return f"{words[index - 1].text.lower()} {singularize(words[index].text)}" if index else ""


def _nouns_in_phrase(words: list[TaggedWord], first: int, last: int) -> tuple[str, ...]:
    """Returns a known compound alone, or else the phrase's known nouns, its compound and its head."""
    head, compound = singularize(words[last].text), _compound_ending_at(words, last)
    if compound in SYNONYMS and words[last].text.islower():
        return (compound,)
    if words[last].text[0].isupper():
        return _role_before_name(words, first, last)
    if words[last].tag == "PRP" or not _COMMON_WORD.fullmatch(words[last].text) or head in ABSTRACTIONS:
        return ()
    nouns = [word.text for word in words[first:last] if word.text in SYNONYMS]
    if first < last and words[last - 1].tag == "NN" and words[last - 1].text.islower():
        nouns.append(compound)
    return tuple(noun for noun in (*nouns, head) if not is_blocked(noun))


def _role_before_name(words: list[TaggedWord], first: int, last: int) -> tuple[str, ...]:
    """Returns the nouns before a name if they give a role, as in "nurse Alba Rodriguez"."""
    end = next((index for index in range(last, first - 1, -1) if words[index].text.islower()), None)
    if end is not None:
        nouns = _nouns_in_phrase(words, first, end)
    else:  # A sentence's first word has a capital anyway. Two more words tell a person from "Baker Street".
        nouns = (words[0].text.lower(),) if first == 0 and last >= 2 else ()
        nouns = tuple(noun for noun in nouns if noun in SYNONYMS)
    return nouns if any(is_supported(role, nouns) for role in ROLES) else ()


def _relations_between(subject: str, between: list[TaggedWord], object_: str) -> list[Relation]:
    text = " ".join(word.text.lower() for word in between)
    if not (match := _find_relation_phrase(text)):
        return []
    around = between[: text.count(" ", 0, match.start())] + between[text.count(" ", 0, match.end()) + 1 :]
    if not all(word.tag.startswith(_FILLER_TAGS) and word.text != "not" for word in around):
        return []
    return [_build_relation(subject, match, object_)]


def _find_relation_phrase(text: str) -> re.Match[str] | None:
    return max(_RELATION_PHRASE.finditer(text), key=lambda match: len(match[0]), default=None)


def _build_relation(subject: str, match: re.Match[str], object_: str) -> Relation:
    name = list(RELATION_PHRASES.values())[(match.lastindex or 1) - 1]
    return Relation(object_, name[1:], subject) if name[0] == "-" else Relation(subject, name, object_)
