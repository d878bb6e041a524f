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
    nouns: tuple[str, ...]  # the one that relations are about is last; none for a name
    start: int
    end: int


def wording(caption: str) -> Wording:
    nouns: list[str] = []
    relations: list[Relation] = []
    for sentence in sentencex.segment("en", caption.strip()[:READ_CHARACTERS]):
        words = _with_first_name(tagged(sentence), sentence)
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


def _with_first_name(words: list[Word], sentence: str) -> list[Word]:
    """A singular noun with no article, as in "Bush speaks", is a name unless it is known to be a thing."""
    if words and words[0].tag == "NN" and sentence.lstrip()[0].isupper():
        is_known = words[0].text in SYNONYMS or (len(words) > 1 and _compound(words, 1) in SYNONYMS)
        return words if is_known else [Word(words[0].text.title(), "NNP"), *words[1:]]
    return words


def _phrases(words: list[Word]) -> Iterator[_Phrase]:
    for is_noun, run in groupby(range(len(words)), lambda at: _is_noun(words, at)):
        if is_noun:
            places = list(run)
            yield _Phrase(_nouns(words, places[0], places[-1]), places[0], places[-1] + 1)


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


def _nouns(words: list[Word], first: int, last: int) -> tuple[str, ...]:
    """A known compound alone. Or else the known nouns of the phrase, its compound, and its head."""
    head, compound = singular(words[last].text), _compound(words, last)
    if compound in SYNONYMS and words[last].text.islower():
        return (compound,)
    if words[last].tag == "PRP" or not _PLAIN.fullmatch(words[last].text) or head in ABSTRACTIONS:
        return ()
    nouns = [word.text for word in words[first:last] if word.text in SYNONYMS]
    if first < last and words[last - 1].tag == "NN" and words[last - 1].text.islower():
        nouns.append(compound)
    return tuple(noun for noun in (*nouns, head) if not is_barred(noun))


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
