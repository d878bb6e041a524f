"""Decides whether a sentence still makes sense outside its article."""

import re

from pipeline.text.phrases import load_phrases
from pipeline.text.quotations import has_quotation_mark, remove_quotations
from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS, extract_terms

MAX_QUOTED_SHARE = 0.5  # a sentence that is mostly quotation gives someone's view, and not the news

# This matches "the plan" or "the Danish company" as a subject, but not "the mayor of Oslo".
_DEFINITE_SUBJECT = re.compile(
    r"(?:The|(?:In|Under|At|During) the) ((?:[A-Z]\w+ )?[a-z][\w-]* \w+)(?<! of)\b(?! of\b)"
)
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
    if sentence.startswith("(") or has_quotation_mark(unquoted) or unquoted.count("(") != unquoted.count(")"):
        return False
    if not any(map(str.isalpha, unquoted)) or unquoted.endswith(tuple("?？!！")):
        return False
    if len(unquoted) < (1 - MAX_QUOTED_SHARE) * len(sentence):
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


def find_presupposed(sentence: str, language: str) -> frozenset[str]:
    """Returns the terms of a definite subject that an English sentence does not itself identify."""
    subject = _DEFINITE_SUBJECT.match(sentence) if language == ENGLISH else None
    return frozenset(extract_terms(subject[1], language)) if subject else frozenset()


def _needs_context(unquoted: str) -> bool:
    if _RUN_ON.search(unquoted):
        return True
    pronoun = _PRONOUN.search(unquoted)
    return pronoun is not None and not _could_name_someone(unquoted[: pronoun.start()])


def _could_name_someone(beginning: str) -> bool:
    if _INTRODUCTORY_PHRASE.fullmatch(beginning):
        return False
    return any(word not in ENGLISH_STOP_WORDS for word in re.findall(r"\w+", beginning.lower()))
