"""Separates the lines in an image's frame into caption, credit and the rest."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from crawler.extract.candidates import ImageCandidate
from crawler.extract.credits import AGENCIES, clean_credit, looks_like_names, split_credit
from crawler.extract.hints import (
    BARRIER,
    BYLINE,
    CAPTION,
    CREDIT,
    DATE,
    FIGURE,
    NAVIGATION,
    PROMOTION,
    QUOTE,
    SCREEN_READER,
    STANDFIRST,
    WIDGET,
)
from crawler.extract.layout import HEADINGS, INLINE, Box, Line
from crawler.extract.markup import clean_text, normalize_text
from crawler.extract.prose import SENTENCE_ENDS

GALLERY_CONTROL = re.compile(
    r"(?:\w+ )?\d{1,3} ?(?:/|of|von|de|sur|di|av|van|z) ?\d{1,3}|of|/|[.… ]+"
    r"|(?:show |read |see )?(?:more|less)|(?:(?:hide|show|toggle|image|photo) )?caption[,:]?"
    r"|(?:enlarge|expand|zoom|open|view)(?: (?:this|the|in|full|screen|image|photo|picture|gallery))*:?"
    r"|(?:view|see|show)(?: all)? \d+ (?:images|photos|pictures)|image|photo|credits?"
    r"|advertisement|anzeige|close|schließen|previous|next",
    re.I,
)
MEDIA_LABEL = re.compile(
    r"(?i:audio|v[ií]d[eé]o|podcast|listen|watch)(?: ?[:|]|$| \(?\d+:\d\d)|AUDIO |VIDEO "
)
MAX_FRAME_DEPTH = 12
MAX_UNMARKED_LENGTH = 350  # letters in a caption that the markup does not mark as one


@dataclass(frozen=True, slots=True)
class PhotoCaption:
    text: str
    credit: str
    lines: list[Line]


def read_caption(
    lines: list[Line], frame: Box, candidate: ImageCandidate, so_far: PhotoCaption
) -> PhotoCaption:
    """Reads the caption in a frame's lines. `so_far` is what a smaller frame gave, at most a credit."""
    marked, unmarked, credits = [], [], []
    for line in lines:
        hints, nearest = _hints_within(line, frame)
        is_widget = line.box.hints & (WIDGET | SCREEN_READER) and not line.box.hints & (CAPTION | CREDIT)
        if (is_widget and not repeats_alt(line, candidate)) or GALLERY_CONTROL.fullmatch(line.text):
            continue
        is_marked_credit = nearest & CREDIT or (nearest & BYLINE and hints & CAPTION)
        if is_marked_credit and _could_be_a_credit(line, nearest):
            credits.append(line)
        elif hints & CAPTION and not nearest & WIDGET:
            marked.append(line)
        elif _could_be_a_caption(line, hints, candidate):
            unmarked.append(line)
    if marked:  # Once the caption is found, whatever the markup calls a credit is one.
        credits += [line for line in unmarked if _hints_within(line, frame)[1] & CREDIT]
    caption_lines = _distinct(marked or (unmarked if len(unmarked) <= 3 else []))
    while caption_lines and _reads_as_credit(caption_lines):
        credits.insert(0, caption_lines.pop())
    while len(caption_lines) > 1 and not split_credit(caption_lines[0].text)[0]:
        credits.append(caption_lines.pop(0))
    if caption_lines and MEDIA_LABEL.match(caption_lines[0].text):  # The image is a player's poster.
        return PhotoCaption("", so_far.credit, caption_lines + credits + so_far.lines)
    text, credit = split_credit(clean_text(" ".join(line.text for line in caption_lines)))
    names = [credit, *(clean_credit(line.text) for line in credits)]
    credit = " ".join(dict.fromkeys(filter(None, names)))
    return PhotoCaption(text, credit or so_far.credit, caption_lines + credits + so_far.lines)


def _hints_within(line: Line, frame: Box) -> tuple[int, int]:
    """Returns all the hints between the line and the frame, and the innermost that say what the line is."""
    hints = nearest = 0
    for box in islice(line.box.self_and_ancestors(), MAX_FRAME_DEPTH):
        if box is frame or box is frame.parent:
            return hints | box.hints & (CAPTION | FIGURE), nearest
        hints |= box.hints
        nearest = nearest or box.hints & (CAPTION | CREDIT | BYLINE | WIDGET)
    return hints, nearest


def _could_be_a_credit(line: Line, hints: int) -> bool:
    """Checks the text as well as the hints, as some templates call a whole caption "source" or "credit"."""
    caption, _ = split_credit(line.text)
    return looks_like_names(caption) or (len(caption) < 40 and not hints & CAPTION)


def _could_be_a_caption(line: Line, hints: int, candidate: ImageCandidate) -> bool:
    if hints & CREDIT or repeats_alt(line, candidate):
        return True
    # The line is a figure's footer or description.
    if hints & (NAVIGATION | STANDFIRST) and hints & FIGURE and not line.link_density:
        return True
    if (
        hints & (WIDGET | BYLINE | DATE | BARRIER | PROMOTION | QUOTE | SCREEN_READER)
        or line.link_density > 0.5
    ):
        return False
    if line.index < candidate.box.start or line.box.tag in HEADINGS or not any(map(str.isalpha, line.text)):
        return False
    may_be_standfirst = hints & STANDFIRST and not candidate.box.context & STANDFIRST
    return bool(hints & FIGURE) or line.size <= MAX_UNMARKED_LENGTH / (3 if may_be_standfirst else 1)


def repeats_alt(line: Line, candidate: ImageCandidate) -> bool:
    return len(candidate.alt) > 15 and normalize_text(line.text).startswith(normalize_text(candidate.alt))


def _distinct(lines: Iterable[Line]) -> list[Line]:
    """Drops the repeated lines that serve other screen sizes."""
    kept: list[Line] = []
    for line in lines:
        if not any(other.text.startswith(line.text.rstrip(".… ")) for other in kept):
            kept = [other for other in kept if not line.text.startswith(other.text.rstrip(".… "))] + [line]
    return kept


def _reads_as_credit(lines: list[Line]) -> bool:
    """Returns whether the last of a caption's lines is its credit."""
    last = lines[-1]
    if not split_credit(last.text)[0]:
        return True
    if len(lines) == 1 or not looks_like_names(last.text) or last.text.endswith((".", "。")):
        return False
    before = lines[-2]
    has_its_own_block = last.box.tag not in INLINE and last.box is not before.box
    if has_its_own_block and len(last.text) < len(before.text):
        return True
    return before.text.endswith(SENTENCE_ENDS) or last.text.isupper() or bool(AGENCIES.search(last.text))
