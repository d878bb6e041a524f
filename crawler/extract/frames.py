"""The lines around a picture that may be its caption, and no other picture's."""

from itertools import islice, takewhile

from crawler.extract.captions import DEEPEST_FRAME, Caption, read_caption, repeats_alt
from crawler.extract.credits import split_credit
from crawler.extract.hints import CAPTION, CREDIT
from crawler.extract.layout import Box, Layout, Line
from crawler.extract.markup import plain
from crawler.extract.pictures import Candidate
from crawler.extract.prose import Totals

MOST_LINES = 14


class Frames:
    """A picture's frame is the boxes around it that hold neither another photo nor article text."""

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
                best = read_caption(self.lines[box.start : box.end], box, candidate, best)
                if best.text:
                    return best
            frame = box
        best = read_caption(self._following(frame, candidate), frame, candidate, best)
        if best.text:
            return best
        text, credit = split_credit(plain(candidate.box.element.get("data-caption", "")))  # for a lightbox
        return Caption(text, best.credit or credit, best.lines)

    def _following(self, frame: Box, candidate: Candidate) -> list[Line]:
        """The lines in the element after the frame, if they are called a caption or repeat the alt text."""
        sibling = frame.element.getnext()

        def is_in_sibling(line: Line) -> bool:
            boxes = islice(line.box.outwards(), 4)
            return any(box.element is sibling and box not in self.photo_in for box in boxes)

        lines = list(takewhile(is_in_sibling, self.lines[frame.end : frame.end + 4]))
        if any(self.article[line.box] for line in lines):
            return []
        is_caption = any(
            line.box.context & (CAPTION | CREDIT) or repeats_alt(line, candidate) for line in lines
        )
        return lines if is_caption else []
