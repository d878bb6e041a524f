"""Decides whether a sentence still makes sense outside its article."""

import re

from pipeline.text.tokens import ENGLISH, ENGLISH_STOP_WORDS

_QUOTATION = re.compile(
    r"""“[^“”"]*["”] | "[^"“”]*["”] | „[^„“”]*[“”"] | «[^«»]*» | »[^«»]*« | ”[^“”]*” | 「[^「」]*」
    | (?<!\w)['‘](?!\d\ds).*?['’](?!\w)""",
    re.VERBOSE,
)
_UNPAIRED_QUOTE = re.compile(r"""["“”„«»「」]|(?<![\w.])['‘](?!\d)|[.,!?]['’](?!s\b)""")
_REFERS_BACK = re.compile(
    r"""^\W*(?:He|She|They|It|His|Her|Their|Its|This(?!\ (?:week|month|year|morning))|That|These|Those|Such
      |Both(?!\ [A-Z])|But|And|Or|So|Yet|Still|Also|However|Instead|Then|Meanwhile|Moreover|Furthermore
      |Nevertheless|Nonetheless|Thus|Therefore|Indeed|Here|Others?|Another|Neither|Which|Plus|Rather|Similarly
      |Likewise|Additionally|Later|Otherwise|One\ is|At\ first|At\ the\ (?:same\ )?time|Even\ so|Since\ then
      |For\ (?:example|instance)|The\ (?:latter|other|same)
      |(?:In\ (?:addition|response|fact|other\ words|contrast|turn)|As\ a\ result)(?=,))\b(?!-)
    | ^[^,]{0,40}\ (?:for|of|in|to|on|with|at)\ (?:that|these|such)\ [a-z]
    | ^[^,]{0,30},\ (?:however|though|meanwhile|too|they|it|this|that)\b
    | \b(?:he|she|they|it|the\ (?:people|person|sources?|officials?|statement|letter))
      \ (?:said|says?|added|wrote|reads?|continued)\W*$""",
    re.VERBOSE,
)
_PRONOUN = re.compile(r"\b(?:he|she|his|her|him|they|them|their)\b", re.IGNORECASE)
_ADDRESSES_READER = re.compile(
    r"(?<![A-Z][a-z]{2} )\bI(?:['’]| [a-z])|\b(?:[Ww]e|[Oo]ur|[Yy]our?|[Mm]y|me|[Ll]et['’]s)\b"
)
_RUN_ON = re.compile(r"\b[a-z]+ (?:The|This|Here['’]s|It|He|She|They|An?) [a-z]")  # a heading, then its text
_CAPITALIZED = re.compile(r"[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+)*")
_INTRODUCTORY_PHRASE = re.compile(
    r"(?:On|In|At|By|Last|Earlier|Early|Late|During|Asked|Speaking|Today|Yesterday)\b[^,]*,\s*"
)


def stands_alone(sentence: str, language: str) -> bool:
    """Requires a whole statement, whole and attributed quotations and, in English, no outside reference."""
    unquoted = _QUOTATION.sub("", sentence)
    if sentence.lstrip(" .,;:…–—-(").partition(" ")[0].islower():
        return False
    if _UNPAIRED_QUOTE.search(unquoted) or unquoted.count("(") != unquoted.count(")"):
        return False
    if not any(map(str.isalpha, unquoted)) or unquoted.endswith(tuple("?？!！")):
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
    if any(pattern.search(unquoted) for pattern in (_REFERS_BACK, _ADDRESSES_READER, _RUN_ON)):
        return True
    pronoun = _PRONOUN.search(unquoted)
    return pronoun is not None and not _could_name_someone(unquoted[: pronoun.start()])


def _could_name_someone(beginning: str) -> bool:
    if _INTRODUCTORY_PHRASE.fullmatch(beginning):
        return False
    return any(word not in ENGLISH_STOP_WORDS for word in re.findall(r"\w+", beginning.lower()))
