"""Whether a sentence still makes sense when it is lifted out of its article."""

import re

from pipeline.stories.words import ENGLISH, ENGLISH_FUNCTION_WORDS

_QUOTATION = re.compile(
    r"""“[^“”]*["”]|"[^"“”]*["”]|„[^„“”]*[“”"]|«[^«»]*»|»[^«»]*«|「[^「」]*」|(?<!\w)['‘].*?['’](?!\w)"""
)
_STRAY_MARK = re.compile(r"""["“”„«»「」]|(?<!\w)['‘](?!\d)|[.,!?]['’]""")
_REFERS_BACK = re.compile(
    r"""^\W*(?:He|She|They|It|His|Her|Their|Its|This(?!\ (?:week|month|year|morning))|That|These|Those|Such|Both(?!\ [A-Z])
      |But|And|Or|So|Yet|Still|Also|However|Instead|Then|Meanwhile|Moreover|Furthermore|Nevertheless|Nonetheless|Thus
      |Therefore|Indeed|Here|Others|Another|Neither|Which|Because|Plus|Rather|Similarly|Likewise|Additionally|Later
      |In\ (?:addition|response|fact|other\ words|contrast|turn)(?=,)|For\ (?:example|instance)|As\ a\ result(?=,)
      |At\ the\ same\ time|Even\ so|The\ (?:latter|other|same))\b
    | ^[^,]{0,30},\ (?:however|though|meanwhile|too|they|it|this|that)\b
    | \b(?:they|it|the\ (?:people|person|sources?|officials?|statement|letter))\ (?:said|says?|added|wrote|reads?)\W*$""",
    re.VERBOSE,
)
_PERSONAL = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him)\b")
_ADDRESSES_READER = re.compile(
    r"(?<![A-Z][a-z]{2} )\bI\b(?![-.])|\b(?:[Ww]e|[Oo]ur|[Yy]ou|[Yy]our|[Mm]y|me|[Ll]et['’]s)\b"
)
_CAPITALIZED = re.compile(r"[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+)*")


def stands_alone(sentence: str, language: str) -> bool:
    """No fragment, question, half or unattributed quotation, and in English no word that points outside it."""
    narration = _QUOTATION.sub("", sentence)
    first = next((character for character in sentence if character.isalnum()), "")
    if first.islower() and not sentence.split()[0][1:2].isupper():  # as in iPhone
        return False
    if _STRAY_MARK.search(narration) or narration.count("(") != narration.count(")"):
        return False
    if not any(map(str.isalpha, narration)) or narration.endswith(("?", "？")):
        return False
    return language != ENGLISH or not _points_outside(narration)


def surnames(sentence: str) -> set[str]:
    """The last words of the names that it gives in full."""
    return {name[-1] for name in _names(sentence) if len(name) > 1}


def unexplained_names(sentence: str, introduced: set[str]) -> set[str]:
    """The names that it cuts short, because its article has given them in full before."""
    return {name[0] for name in _names(sentence) if len(name) == 1} & introduced


def _names(sentence: str) -> list[list[str]]:
    return [
        [word for word in run.split() if word.lower() not in ENGLISH_FUNCTION_WORDS]
        for run in _CAPITALIZED.findall(sentence)
    ]


def _points_outside(narration: str) -> bool:
    if _REFERS_BACK.search(narration) or _ADDRESSES_READER.search(narration):
        return True
    pronoun = _PERSONAL.search(narration)
    return bool(pronoun) and not _could_name_someone(narration[: pronoun.start()])


def _could_name_someone(text: str) -> bool:
    return sum(word.lower() not in ENGLISH_FUNCTION_WORDS for word in text.split()) > 0
