"""What an English caption says is in its photo: common nouns, and relations between them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import sentencex

from pipeline.annotate.default.vocabulary import ABSTRACTIONS, SYNONYMS, is_barred, singular
from pipeline.annotate.records import Relation, Wording
from pipeline.features.tagging import Word, tagged

READ_CHARACTERS = 600  # what follows is background

# What may link two nouns, and the relation that it states. A leading "-" turns the pair round.
LINKS = {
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
_LINK = re.compile(r"\b(?:" + "|".join(f"({link})" for link in LINKS) + r")\b")
_PLAIN = re.compile(r"[a-z][a-z-]+[a-z]")  # no name, number or abbreviation
_LINKING_NOUNS = {"top", "front", "left", "right"}
_FILLERS = ("DT", "JJ", "VB", "RB", "RP", "CD", "PRP$")  # may stand between two nouns, beside their link


class _Phrase(NamedTuple):
    nouns: tuple[str, ...]  # the fullest first; none for a name
    start: int
    end: int


def wording(caption: str) -> Wording:
    nouns: list[str] = []
    relations: list[Relation] = []
    for sentence in sentencex.segment("en", caption.strip()[:READ_CHARACTERS]):
        words = tagged(sentence)
        phrases = list(_phrases(words))
        nouns += [noun for phrase in phrases for noun in phrase.nouns]
        for first, second in pairwise(phrases):
            if first.nouns and second.nouns and first.nouns[-1] != second.nouns[-1]:
                relations += _relation(first.nouns[-1], words[first.end : second.start], second.nouns[-1])
    return Wording(tuple(dict.fromkeys(nouns)), tuple(dict.fromkeys(relations)))


def stated(claim: str) -> Relation | None:
    """Of two keywords and their link alone, as in "polar bear on ice"."""
    claim = " ".join(claim.lower().split())
    if not (link := _longest_link(claim)):
        return None
    subject, other = claim[: link.start()].strip(), claim[link.end() :].strip()
    return _linked(subject, link, other) if subject and other else None


def _phrases(words: list[Word]) -> Iterator[_Phrase]:
    for is_noun, run in groupby(range(len(words)), lambda at: _is_noun(words, at)):
        if is_noun:
            places = list(run)
            yield _Phrase(_nouns(words, places[-1], len(places) > 1), places[0], places[-1] + 1)


def _is_noun(words: list[Word], at: int) -> bool:
    """The tagger takes many verbs for nouns, as in "smoke rises" and "firefighters work"."""
    word, before = words[at], words[at - 1] if at else Word("", "")
    if _compound(words, at) in SYNONYMS:
        return True
    if not word.is_noun or word.text.lower() in _LINKING_NOUNS:
        return False
    agrees = before.is_noun and before.is_plural != word.is_plural
    return not (agrees and word.can_be_verb and singular(word.text) not in SYNONYMS)


def _compound(words: list[Word], at: int) -> str:
    return f"{words[at - 1].text.lower()} {singular(words[at].text)}" if at else ""


def _nouns(words: list[Word], at: int, follows_noun: bool) -> tuple[str, ...]:
    """Of the phrase that ends there: a known compound, or else any compound and its last noun."""
    head, compound = singular(words[at].text), _compound(words, at)
    if compound in SYNONYMS and words[at].text.islower():
        return (compound,)
    if words[at].tag == "PRP" or not _PLAIN.fullmatch(words[at].text) or head in ABSTRACTIONS:
        return ()
    is_compound = follows_noun and words[at - 1].tag == "NN" and words[at - 1].text.islower()
    return tuple(noun for noun in ((compound, head) if is_compound else (head,)) if not is_barred(noun))


def _relation(subject: str, between: list[Word], other: str) -> list[Relation]:
    text = " ".join(word.text.lower() for word in between)
    if not (link := _longest_link(text)):
        return []
    around = between[: text.count(" ", 0, link.start())] + between[text.count(" ", 0, link.end()) + 1 :]
    if not all(word.tag.startswith(_FILLERS) and word.text != "not" for word in around):
        return []
    return [_linked(subject, link, other)]


def _longest_link(text: str) -> re.Match[str] | None:
    return max(_LINK.finditer(text), key=lambda link: len(link[0]), default=None)


def _linked(subject: str, link: re.Match[str], other: str) -> Relation:
    name = list(LINKS.values())[(link.lastindex or 1) - 1]
    return Relation(other, name[1:], subject) if name[0] == "-" else Relation(subject, name, other)
