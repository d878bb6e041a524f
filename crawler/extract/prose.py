"""How much a line reads like a paragraph of an article, and which box holds such paragraphs together."""

from collections.abc import Iterable
from itertools import accumulate, islice

from crawler.extract.hints import CAPTION, FIGURE
from crawler.extract.layout import HEADINGS, Box, Line

TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}
TEXT_TAGS = HEADINGS | TABLE_TAGS | {"p", "li", "ul", "ol", "dl", "dd", "dt", "blockquote", "pre"}
SENTENCE_ENDS = tuple('.!?。！？…"”»“’।؟:)」')
SHORTEST_PARAGRAPH = 40


def weigh(line: Line) -> float:
    """Roughly the letters of running text in the line: none for headings, links, labels and captions."""
    box = line.box
    if (
        line.linked > 0.5
        or box.tag in HEADINGS
        or _is_caption(box)
        or (box.parent and _is_caption(box.parent))
    ):
        return 0
    size, is_sentence = line.size, line.text.endswith(SENTENCE_ENDS)
    if size < SHORTEST_PARAGRAPH:
        return 1 if is_sentence and box.tag == "p" and size > 15 else 0
    return max(size * (1 - line.linked) - 20, 1) * (1 if is_sentence else 0.5)


def _is_caption(box: Box) -> bool:
    return bool(box.hints & CAPTION) and box.end - box.start <= 5


def holder(line: Line) -> Box:
    """The nearest box around the line that is more than a paragraph, a list or a quotation."""
    box = line.box
    if box.tag == "div" and box.end - box.start == 1 and box.parent:
        return box.parent
    for box in islice(line.box.outwards(), 7):
        is_column = box.tag == "td" and box.end - box.start > 3
        if box.tag not in TEXT_TAGS or is_column or (box.tag == "li" and box.context & FIGURE):
            break
    return box


def kind(box: Box) -> tuple[str, str]:
    """What the boxes made by one template have in common."""
    return box.tag, box.element.get("class", "").lstrip().partition(" ")[0]


class Totals:
    """Sums of one number a line, over any box, in constant time."""

    def __init__(self, numbers: Iterable[float]) -> None:
        self.before = [0, *accumulate(numbers)]

    def __getitem__(self, box: Box) -> float:
        return self.before[box.end] - self.before[box.start]
