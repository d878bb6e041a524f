"""Sorting the lines of a picture's frame into caption, credit and the rest."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from crawler.extract.credits import AGENCIES, is_names, split_credit, tidy_credit
from crawler.extract.hints import (
    BARRIER,
    BYLINE,
    CAPTION,
    CHROME,
    CREDIT,
    DATE,
    ELSEWHERE,
    FIGURE,
    QUOTE,
    STANDFIRST,
    UNSEEN,
    WIDGET,
)
from crawler.extract.layout import HEADINGS, INLINE, Box, Line
from crawler.extract.markup import gist, plain
from crawler.extract.pictures import Candidate
from crawler.extract.prose import SENTENCE_ENDS

CONTROL = re.compile(
    r"(?:\w+ )?\d{1,3} ?(?:/|of|von|de|sur|di|av|van|z) ?\d{1,3}|of|/|[.… ]+"
    r"|(?:show |read |see )?(?:more|less)|(?:(?:hide|show|toggle|image|photo) )?caption[,:]?"
    r"|(?:enlarge|expand|zoom|open|view)(?: (?:this|the|in|full|screen|image|photo|picture|gallery))*:?"
    r"|advertisement|anzeige|close|previous|next",
    re.I,
)
DEEPEST_FRAME = 12
LONGEST_UNNAMED = 350  # letters in a caption that no markup calls one


@dataclass(frozen=True, slots=True)
class Caption:
    text: str
    credit: str
    lines: list[Line]


def read_caption(lines: list[Line], frame: Box, candidate: Candidate, so_far: Caption) -> Caption:
    """`so_far` is what a smaller frame gave: at most a credit."""
    named, unnamed, credits = [], [], []
    for line in lines:
        hints, nearest = _hints_within(line, frame)
        is_tool = line.box.hints & (WIDGET | UNSEEN) and not line.box.hints & (CAPTION | CREDIT)
        if (is_tool and not repeats_alt(line, candidate)) or CONTROL.fullmatch(line.text):
            continue
        is_signature = nearest & CREDIT or (nearest & BYLINE and hints & CAPTION)
        if is_signature and _could_be_a_credit(line, nearest):
            credits.append(line)
        elif hints & CAPTION and not nearest & WIDGET:
            named.append(line)
        elif _could_be_a_caption(line, hints, candidate):
            unnamed.append(line)
    if named:  # with the caption found, whatever the markup calls a credit is one
        credits += [line for line in unnamed if _hints_within(line, frame)[1] & CREDIT]
    words = _distinct(named or (unnamed if len(unnamed) <= 3 else []))
    while words and _reads_as_credit(words):
        credits.insert(0, words.pop())
    text, credit = split_credit(plain(" ".join(line.text for line in words)))
    names = [credit, *(tidy_credit(line.text) for line in credits)]
    credit = " ".join(dict.fromkeys(filter(None, names)))
    return Caption(text, credit or so_far.credit, words + credits + so_far.lines)


def _hints_within(line: Line, frame: Box) -> tuple[int, int]:
    """All the hints between the line and the frame, and the innermost that say what the line is."""
    hints = nearest = 0
    for box in islice(line.box.outwards(), DEEPEST_FRAME):
        if box is frame or box is frame.parent:
            return hints | box.hints & (CAPTION | FIGURE), nearest
        hints |= box.hints
        nearest = nearest or box.hints & (CAPTION | CREDIT | BYLINE | WIDGET)
    return hints, nearest


def _could_be_a_credit(line: Line, hints: int) -> bool:
    """Some templates call the whole caption "source" or "caption-credit"."""
    caption, _ = split_credit(line.text)
    return is_names(caption) or (len(caption) < 40 and not hints & CAPTION)


def _could_be_a_caption(line: Line, hints: int, candidate: Candidate) -> bool:
    if hints & CREDIT or repeats_alt(line, candidate):
        return True
    if hints & (CHROME | STANDFIRST) and hints & FIGURE and not line.linked:  # a footer or a description
        return True
    if hints & (WIDGET | BYLINE | DATE | BARRIER | ELSEWHERE | QUOTE | UNSEEN) or line.linked > 0.5:
        return False
    if line.index < candidate.box.start or line.box.tag in HEADINGS or not any(map(str.isalpha, line.text)):
        return False
    return bool(hints & FIGURE) or (not hints & STANDFIRST and line.size <= LONGEST_UNNAMED)


def repeats_alt(line: Line, candidate: Candidate) -> bool:
    return len(candidate.alt) > 15 and gist(line.text).startswith(gist(candidate.alt))


def _distinct(lines: Iterable[Line]) -> list[Line]:
    """Without the repeats that serve other screen sizes."""
    kept: list[Line] = []
    for line in lines:
        if not any(other.text.startswith(line.text.rstrip(".… ")) for other in kept):
            kept = [other for other in kept if not line.text.startswith(other.text.rstrip(".… "))] + [line]
    return kept


def _reads_as_credit(lines: list[Line]) -> bool:
    """Whether the last of a caption's lines is its credit."""
    last = lines[-1]
    if not split_credit(last.text)[0]:
        return True
    if len(lines) == 1 or not is_names(last.text) or last.text.endswith((".", "。")):
        return False
    before = lines[-2]
    has_its_own_block = last.box.tag not in INLINE and last.box is not before.box
    if has_its_own_block and len(last.text) < len(before.text):
        return True
    return before.text.endswith(SENTENCE_ENDS) or last.text.isupper() or bool(AGENCIES.search(last.text))
