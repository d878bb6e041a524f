"""The caption and credit that belong to each picture."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, takewhile

from crawler.extract.credits import AGENCIES, is_names, split_credit, tidy_credit
from crawler.extract.hints import (
    BARRIER,
    BYLINE,
    CAPTION,
    CREDIT,
    DATE,
    ELSEWHERE,
    FIGURE,
    QUOTE,
    STANDFIRST,
    UNSEEN,
    WIDGET,
)
from crawler.extract.layout import HEADINGS, Box, Layout, Line
from crawler.extract.markup import gist
from crawler.extract.pictures import Candidate
from crawler.extract.prose import SENTENCE_ENDS, Totals

DEEPEST_FRAME = 12
MOST_LINES = 14
LONGEST_UNNAMED = 350  # letters in a caption that no markup calls one


@dataclass(frozen=True, slots=True)
class Caption:
    text: str
    credit: str
    lines: list[Line]


class Captioner:
    """Reads a picture's frame: the boxes around it that hold no other photo and none of the article's text."""

    def __init__(self, layout: Layout, candidates: list[Candidate], article: set[int]) -> None:
        self.lines = layout.lines
        self.article = Totals(line.index in article for line in layout.lines)
        self.photo_in: dict[Box, str | None] = {}  # None where there are several
        for candidate in candidates:
            for box in candidate.box.outwards():
                if self.photo_in.get(box, "") in (candidate.photo, None):
                    break
                self.photo_in[box] = None if box in self.photo_in else candidate.photo

    def caption(self, candidate: Candidate) -> Caption:
        best = Caption("", "", [])
        frame = candidate.box
        for box in islice(candidate.box.outwards(), 1, DEEPEST_FRAME):
            if self.photo_in[box] != candidate.photo or self.article[box] or box.end - box.start > MOST_LINES:
                break
            if (box.start, box.end) != (frame.start, frame.end):
                best = _read(self.lines[box.start : box.end], box, candidate, best)
                if best.text:
                    return best
            frame = box
        return _read(self._following(frame), frame, candidate, best)

    def _following(self, frame: Box) -> list[Line]:
        """The lines in the element after the frame, if they are called a caption or repeat the alt text."""
        sibling = frame.element.getnext()

        def is_in_sibling(line: Line) -> bool:
            boxes = islice(line.box.outwards(), 4)
            return any(box.element is sibling and box not in self.photo_in for box in boxes)

        lines = list(takewhile(is_in_sibling, self.lines[frame.end : frame.end + 4]))
        return lines if any(line.box.context & (CAPTION | CREDIT) for line in lines) else []


def _read(lines: list[Line], frame: Box, candidate: Candidate, so_far: Caption) -> Caption:
    named, unnamed, credits = [], [], []
    for line in lines:
        hints, nearest = _hints_within(line, frame)
        if line.box.hints & (WIDGET | UNSEEN) and not line.box.hints & (CAPTION | CREDIT):
            continue
        if (
            nearest & (CREDIT | BYLINE)
            and (nearest & CREDIT or hints & CAPTION)
            and _could_be_a_credit(line, nearest)
        ):
            credits.append(line)
        elif hints & CAPTION and not nearest & WIDGET:
            named.append(line)
        elif _could_be_a_caption(line, hints, candidate):
            unnamed.append(line)
    words = _distinct(named or (unnamed if len(unnamed) <= 3 else []))
    while words and _reads_as_credit(words):
        credits.insert(0, words.pop())
    text, credit = split_credit(" ".join(line.text for line in words))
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
    if hints & CREDIT or (candidate.alt and gist(line.text) == gist(candidate.alt) and line.box.tag != "h1"):
        return True
    if hints & (WIDGET | BYLINE | DATE | BARRIER | ELSEWHERE | QUOTE | UNSEEN) or line.linked > 0.5:
        return False
    if line.index < candidate.box.start or line.box.tag in HEADINGS or not any(map(str.isalpha, line.text)):
        return False
    return bool(hints & FIGURE) or (not hints & STANDFIRST and line.size <= LONGEST_UNNAMED)


def _distinct(lines: Iterable[Line]) -> list[Line]:
    """Without the repeats that serve other screen sizes."""
    kept: list[Line] = []
    for line in lines:
        if not any(other.text.startswith(line.text.rstrip(".… ")) for other in kept):
            kept = [other for other in kept if not line.text.startswith(other.text.rstrip(".… "))] + [line]
    return kept


def _reads_as_credit(lines: list[Line]) -> bool:
    """Whether the last of a caption's lines is its credit."""
    last = lines[-1].text
    if not split_credit(last)[0]:
        return True
    if len(lines) == 1 or not is_names(last) or last.endswith((".", "。")):
        return False
    return lines[-2].text.endswith(SENTENCE_ENDS) or last.isupper() or bool(AGENCIES.search(last))
