"""A page as a reader meets it: lines of text and pictures in order, inside nested boxes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.hints import CAPTION, ELSEWHERE, FIGURE, UNSEEN, hints_of
from crawler.extract.markup import FIRST_IDEOGRAPH, squeeze

UNREAD = frozenset({
    "head", "title", "script", "style", "link", "meta", "template", "svg", "math", "canvas", "iframe",
    "object", "select", "textarea", "input", "rt", "rp",
})  # fmt: skip
INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "mark", "nobr", "q", "ruby", "s", "samp", "small", "source", "span", "strike", "strong",
    "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
RUNNING_TEXT = HEADINGS | {"p"}
CAPTION_PARTS = frozenset({"span", "small", "cite"})


@dataclass(slots=True, eq=False)
class Box:
    """A block element. Its lines are `lines[start:end]`."""

    element: HtmlElement
    tag: str
    parent: "Box | None"
    hints: int
    context: int  # its own hints and those of the boxes around it
    start: int
    end: int = 0

    def outwards(self) -> Iterator["Box"]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    def spans(self, other: "Box") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(slots=True, eq=False)
class Line:
    text: str
    linked: float  # the share of the text that is inside links
    box: Box
    index: int

    @property
    def size(self) -> float:
        """The length in letters. A Chinese, Japanese or Korean character says as much as several."""
        return len(self.text) * (2.5 if self.text[len(self.text) // 2] >= FIRST_IDEOGRAPH else 1)


@dataclass(slots=True, eq=False)
class Picture:
    box: Box  # of the image element itself
    link: str


@dataclass(slots=True)
class Layout:
    boxes: list[Box] = field(default_factory=list)  # in page order, so each after its parent
    lines: list[Line] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)


def lay_out(root: HtmlElement) -> Layout:
    return _Typesetter(root).run()


class _Typesetter:
    """One walk over the tree, without recursion."""

    def __init__(self, root: HtmlElement) -> None:
        self.walk = etree.iterwalk(root, events=("start", "end"))
        self.box = Box(root, "page", None, 0, 0, 0)
        self.layout = Layout([self.box])
        self.links: list[HtmlElement] = []
        self.words: list[str] = []
        self.linked = 0

    def run(self) -> Layout:
        for event, element in self.walk:
            text = self.enter(element) if event == "start" else self.leave(element)
            if text and (self.words or not text.isspace()):
                self.words.append(text)
                if self.links:
                    self.linked += len(text.strip())
        self.layout.boxes[0].end = len(self.layout.lines)
        return self.layout

    def enter(self, element: HtmlElement) -> str | None:
        tag: str = element.tag  # type: ignore[assignment]  # comments were dropped in parsing
        if tag in UNREAD or (tag == "nav" and next(element.iter("h1"), None) is None):
            self.walk.skip_subtree()
            return None
        if tag == "br":
            self.end_line()
            return None
        hints = 0 if tag in ("html", "body") else hints_of(element, tag)
        if (hints & UNSEEN and tag in INLINE) or (hints & ELSEWHERE and tag == "ul" and not hints & FIGURE):
            self.walk.skip_subtree()
            return None
        if tag == "a" and not element.get("href", "#").startswith("#"):
            self.links.append(element)
        if tag not in INLINE or ((hints or tag in CAPTION_PARTS) and self.stands_apart(hints)):
            self.open_box(element, tag, hints)
        return element.text

    def leave(self, element: HtmlElement) -> str | None:
        box = self.box
        if element is box.element and box.parent:
            self.end_line()
            box.end = len(self.layout.lines)
            self.box = box.parent
        if self.links and element is self.links[-1]:
            self.links.pop()
        return element.tail

    def stands_apart(self, hints: int) -> bool:
        """Whether an inline element with these hints is more than a part of a sentence."""
        box = self.box
        if (hints | box.hints) & CAPTION:
            return True
        if not hints:
            return False
        return box.tag not in RUNNING_TEXT or bool(box.parent and box.parent.hints & (CAPTION | FIGURE))

    def open_box(self, element: HtmlElement, tag: str, hints: int) -> None:
        self.end_line()
        self.box = Box(element, tag, self.box, hints, hints | self.box.context, len(self.layout.lines))
        self.layout.boxes.append(self.box)
        is_custom_image = hints & FIGURE and "-" in tag and (element.get("src") or element.get("data-src"))
        if tag == "img" or is_custom_image:
            link = self.links[-1].get("href", "") if self.links else ""
            self.layout.pictures.append(Picture(self.box, link))

    def end_line(self) -> None:
        if self.words:
            if text := squeeze("".join(self.words)):
                lines = self.layout.lines
                lines.append(Line(text, min(self.linked / len(text), 1), self.box, len(lines)))
            self.words.clear()
            self.linked = 0
