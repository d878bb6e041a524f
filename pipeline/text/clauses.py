"""Finds the main subject and verb of a text's first sentence, in English.

The tagger gives each word its commonest part of speech, so "plunges" in "a bus plunges" comes out as a noun,
and its chunker misses the verb. The verb is therefore found by position and agreement: it is the first word
after the subject that can be a finite verb of the subject's number.
"""

import re
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

import sentencex

from pipeline.text.tagging import TaggedWord, tag_words

NAME = "NAME"
MAX_CHARACTERS = 500

_DATELINE = re.compile(r"^[A-Z]{3}[^a-z]{0,60}(?:, [A-Z]\w+ )?[-–—:]+ +")  # as agencies open a caption
_AUXILIARIES = {"be", "have", "do"}
_ENDS_A_NOUN_PHRASE = ("IN", "TO", ",", "W", "VBG", "VBN")
_NEVER_BEFORE_THE_VERB = ("DT", "TO", "IN", "PRP$", "WP", "WDT", "CC", "VBG")
_PRESENT = ("VBZ", "VBP", "MD")


class Clause(NamedTuple):
    """The lemmas of a subject and its verb. Either is "" if it was not found."""

    subject: str
    verb: str


@lru_cache(maxsize=50_000)
def main_clause(text: str) -> Clause:
    opening = _DATELINE.sub("", text.strip()[:MAX_CHARACTERS])
    words = _remove_asides(tag_words(next(iter(sentencex.segment("en", opening)), "")))
    verb_index = next((n for n in range(1, len(words)) if _is_finite(words, n)), len(words))
    head = _head_noun(words[:verb_index])
    subject = "" if head is None else NAME if head.tag.startswith("NNP") else head.lemma
    if verb_index == len(words):  # "Firefighters battling a blaze"
        verb_index = next((n for n, word in enumerate(words) if n and word.tag.startswith("VB")), len(words))
    return Clause(subject, _main_verb(words[verb_index:]))


def _remove_asides(words: list[TaggedWord]) -> list[TaggedWord]:
    """Drops an opening such as "In Japan," and clauses such as ", who is 86"."""
    parts: list[list[TaggedWord]] = [[]]
    for word in words:
        if word.tag == ",":
            parts.append([])
        parts[-1].append(word)
    if len(parts) > 1 and parts[0] and parts[0][0].tag in ("IN", "RB", "VBG") and not _is_estimate(words):
        parts = [parts[1][1:], *parts[2:]]
    return [word for part in parts if not (part[1:] and part[1].tag.startswith("W")) for word in part]


def _is_estimate(words: list[TaggedWord]) -> bool:
    # Words like "at least four" and "nearly 200" open a subject, not an aside.
    return any(word.tag == "CD" for word in words[1:3]) and words[0].lemma not in ("in", "on")


def _head_noun(words: list[TaggedWord]) -> TaggedWord | None:
    """Returns the last noun of the first noun phrase, or a number that stands alone."""
    head = None
    for word in words:
        if head and head.is_noun and word.tag.startswith(_ENDS_A_NOUN_PHRASE):
            break
        if word.is_noun or (word.tag == "CD" and head is None):
            head = word
    return head


def _is_finite(words: list[TaggedWord], index: int) -> bool:
    before, word, head = words[index - 1], words[index], _head_noun(words[:index])
    if head is None or before.tag in _NEVER_BEFORE_THE_VERB or not word.text.islower():
        return False
    if word.tag in _PRESENT or word.lemma in _AUXILIARIES:
        return word.tag != "VBG"
    after = words[index + 1] if index + 1 < len(words) else TaggedWord(".", ".")
    if before.tag == "JJ" or after.tag in _PRESENT:
        return False
    if word.tag in ("VBD", "VBN"):  # a past tense, unless it only describes: "a house damaged by fire stands"
        later = (b.tag in ("VBZ", "VBP", "VB") and a.tag != "TO" for a, b in pairwise(words[index:]))
        return (word.tag == "VBD" and after.tag != "IN") or not any(later)
    if word.tag == "NNS":  # "a bus plunges", but not "rescue workers search"
        is_subject = after.tag in ("VB", "VBD", "CC") or (after.tag == "NN" and after.can_be_verb)
        return not head.is_plural and not is_subject and (word.can_be_verb or after.tag in ("DT", "PRP$"))
    plural = head.is_plural or any(other.tag in ("CC", "CD") for other in words[:index])
    is_verb_position = word.tag == "VB" or before.tag == "," or (before.is_plural and before.is_noun)
    return plural and is_verb_position and word.text == word.lemma and word.can_be_verb


def _main_verb(words: list[TaggedWord]) -> str:
    """Returns the verb that the auxiliaries lead to: "carry" in "is being carried"."""
    chain = words[:1] + [word for word in words[1:5] if word.tag != "RB"]
    for word, after in zip_longest(chain, chain[1:]):
        if not (after and after.tag.startswith("VB") and (word.lemma in _AUXILIARIES or word.tag == "MD")):
            return str(word.lemma)
    return ""
