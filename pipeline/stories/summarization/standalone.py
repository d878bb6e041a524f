"""Decides whether a sentence still makes sense outside its article."""

import re

from pipeline.text.phrases import load_phrases
from pipeline.text.quotations import has_quotation_mark, remove_quotations
from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS

_PRONOUN = re.compile(r"\b(?:he|she|his|her|him|they|them|their)\b", re.IGNORECASE)
_RUN_ON = re.compile(r"\b[a-z]+ (?:The|This|Here['’]s|It|He|She|They|An?) [a-z]")  # a heading, then its text
_CAPITALIZED = re.compile(r"[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+)*")
_INTRODUCTORY_PHRASE = re.compile(
    r"(?:On|In|At|By|Last|Earlier|Early|Late|During|Asked|Speaking|Today|Yesterday)\b[^,]*,\s*"
)


def stands_alone(sentence: str, language: str) -> bool:
    """Requires a whole statement, whole and attributed quotations and no outside reference."""
    unquoted = remove_quotations(sentence)
    if sentence.lstrip(" .,;:…–—-(").partition(" ")[0].islower():
        return False
    if has_quotation_mark(unquoted) or unquoted.count("(") != unquoted.count(")"):
        return False
    if not any(map(str.isalpha, unquoted)) or unquoted.endswith(tuple("?？!！")):
        return False
    phrases = load_phrases(language)
    if phrases.reference.search(unquoted) or phrases.personal.search(unquoted):
        return False
    return language != ENGLISH or not _needs_context(unquoted)


def find_names(sentence: str) -> tuple[set[str], set[str]]:
    """Returns the sentence's one-word names, and the last word of each of its longer names."""
    runs = [
        [word for word in run.split() if word.lower() not in ENGLISH_STOP_WORDS]
        for run in _CAPITALIZED.findall(sentence)
    ]
    return {run[0] for run in runs if len(run) == 1}, {run[-1] for run in runs if len(run) > 1}


def _needs_context(unquoted: str) -> bool:
    if _RUN_ON.search(unquoted):
        return True
    pronoun = _PRONOUN.search(unquoted)
    return pronoun is not None and not _could_name_someone(unquoted[: pronoun.start()])


def _could_name_someone(beginning: str) -> bool:
    if _INTRODUCTORY_PHRASE.fullmatch(beginning):
        return False
    return any(word not in ENGLISH_STOP_WORDS for word in re.findall(r"\w+", beginning.lower()))
