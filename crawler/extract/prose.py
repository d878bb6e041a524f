"""Scores how much a line reads like an article's paragraph, and finds the box that holds such lines."""

from collections.abc import Iterable
from itertools import accumulate, islice

from crawler.extract.hints import CAPTION, FIGURE
from crawler.extract.layout import HEADINGS, Box, Line

TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}
TEXT_TAGS = HEADINGS | TABLE_TAGS | {"p", "li", "ul", "ol", "dl", "dd", "dt", "blockquote", "pre"}
SENTENCE_ENDS = tuple('.!?。！？…"”»“’।؟:)」')
MIN_PARAGRAPH_LENGTH = 40


def prose_weight(line: Line) -> float:
    """Returns roughly the letters of running text in the line: 0 for headings, links, labels and captions."""
    box = line.box
    if (
        line.link_density > 0.5
        or box.tag in HEADINGS
        or _is_caption(box)
        or (box.parent and _is_caption(box.parent))
    ):
        return 0
    size, is_sentence = line.size, line.text.endswith(SENTENCE_ENDS)
    if size < MIN_PARAGRAPH_LENGTH:
        return 1 if is_sentence and box.tag == "p" and size > 15 else 0
    return max(size * (1 - line.link_density) - 20, 1) * (1 if is_sentence else 0.5)


def total_size(lines: Iterable[Line]) -> float:
    return sum(line.size for line in lines)


def _is_caption(box: Box) -> bool:
    return bool(box.hints & CAPTION) and box.end - box.start <= 5


def container_of(line: Line) -> Box:
    """Returns the nearest box around the line that is more than a paragraph, a list or a quotation."""
    box = line.box
    if box.tag == "div" and box.end - box.start == 1 and box.parent:
        return box.parent
    for box in islice(line.box.self_and_ancestors(), 7):
        is_column = box.tag == "td" and box.end - box.start > 3
        if box.tag not in TEXT_TAGS or is_column or (box.tag == "li" and box.context & FIGURE):
            break
    return box


def template_key(box: Box) -> tuple[str, str]:
    """Returns what the boxes made by one template have in common: their tag and first class."""
    return box.tag, box.element.get("class", "").lstrip().partition(" ")[0]


class PrefixSums:
    """Sums one number for each line over any box, in constant time."""

    def __init__(self, numbers: Iterable[float]) -> None:
        self.before = [0, *accumulate(numbers)]

    def __getitem__(self, box: Box) -> float:
        return self.before[box.end] - self.before[box.start]
