"""Models a page as a reader sees it: lines of text and images in order, inside nested boxes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml.html import HtmlElement

INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "mark", "nobr", "q", "ruby", "s", "samp", "small", "source", "span", "strike", "strong",
    "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


@dataclass(slots=True, eq=False)
class Box:
    """A block element. Its lines are `lines[start:end]`."""

    element: HtmlElement
    tag: str
    parent: "Box | None"
    hints: int
    context: int  # the box's own hints and those of its ancestors
    start: int
    end: int = 0

    def self_and_ancestors(self) -> Iterator["Box"]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    def spans(self, other: "Box") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(slots=True, eq=False)
class Line:
    text: str
    link_density: float  # share of the text inside links
    box: Box
    index: int
    size: float  # letters; a Chinese, Japanese or Korean character counts as several


@dataclass(slots=True, eq=False)
class ImageElement:
    box: Box  # of the image element itself
    link: str


@dataclass(slots=True)
class Layout:
    boxes: list[Box] = field(default_factory=list)  # in page order, so each follows its parent
    lines: list[Line] = field(default_factory=list)
    images: list[ImageElement] = field(default_factory=list)
