"""Finds the lines around an image that may be its caption, and cannot be another image's."""

from itertools import islice, takewhile

from crawler.extract.candidates import ImageCandidate
from crawler.extract.captions import MAX_FRAME_DEPTH, PhotoCaption, read_caption, repeats_alt
from crawler.extract.credits import split_credit
from crawler.extract.hints import CAPTION, CREDIT
from crawler.extract.layout import Box, Layout, Line
from crawler.extract.markup import clean_text
from crawler.extract.prose import PrefixSums

MAX_FRAME_LINES = 14


class CaptionFinder:
    """Searches an image's frame: the boxes around it that hold neither another photo nor article text."""

    def __init__(
        self, layout: Layout, candidates: list[ImageCandidate], text_lines: set[int], plain_captions: set[int]
    ) -> None:
        self.plain_captions = plain_captions
        self.lines = layout.lines
        self.text_lines = PrefixSums(line.index in text_lines for line in layout.lines)
        self.photo_in: dict[Box, str | None] = {}  # None for a box with several photos
        for candidate in candidates:
            for box in candidate.box.self_and_ancestors():
                if self.photo_in.get(box, "") in (candidate.key, None):
                    break
                self.photo_in[box] = None if box in self.photo_in else candidate.key

    def find(self, candidate: ImageCandidate) -> PhotoCaption:
        best = PhotoCaption("", "", [])
        frame = candidate.box
        for box in islice(candidate.box.self_and_ancestors(), 1, MAX_FRAME_DEPTH):
            if (
                self.photo_in[box] != candidate.key
                or self.text_lines[box]
                or box.end - box.start > MAX_FRAME_LINES
            ):
                break
            if (box.start, box.end) != (frame.start, frame.end):
                best = read_caption(self.lines[box.start : box.end], box, candidate, best)
                if best.text:
                    return best
            frame = box
        best = read_caption(self._following_lines(frame, candidate), frame, candidate, best)
        if best.text:
            return best
        # Lightboxes use this attribute.
        text, credit = split_credit(clean_text(candidate.box.element.get("data-caption", "")))
        return PhotoCaption(text, best.credit or credit, best.lines)

    def _following_lines(self, frame: Box, candidate: ImageCandidate) -> list[Line]:
        """Returns the next element's lines, if they are set as a caption or repeat the alt text."""
        sibling = frame.element.getnext()

        def is_in_sibling(line: Line) -> bool:
            boxes = islice(line.box.self_and_ancestors(), 4)
            return any(box.element is sibling and box not in self.photo_in for box in boxes)

        lines = list(takewhile(is_in_sibling, self.lines[frame.end : frame.end + 4]))
        if any(self.text_lines[line.box] for line in lines):
            return []
        if lines and lines[0].index in self.plain_captions:
            return lines
        is_caption = any(
            line.box.context & (CAPTION | CREDIT) or repeats_alt(line, candidate) for line in lines
        )
        return lines if is_caption else []
