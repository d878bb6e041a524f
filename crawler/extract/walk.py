"""From a tree to a layout."""

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.hints import CAPTION, CHROME, ELSEWHERE, FIGURE, NOT_TEXT, UNSEEN, hints_of
from crawler.extract.layout import HEADINGS, INLINE, Box, Layout, Line, Picture
from crawler.extract.markup import LONGEST_ADDRESS, squeeze

UNREAD = frozenset({
    "head", "title", "script", "style", "link", "meta", "template", "svg", "math", "canvas", "iframe",
    "object", "select", "textarea", "input", "rt", "rp",
})  # fmt: skip
OPENING_LINES = 100
RUNNING_TEXT = HEADINGS | {"p"}
CAPTION_PARTS = frozenset({"span", "small", "cite"})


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
        self.skipped = 0  # the hints of the boxes that need no reading

    def run(self) -> Layout:
        words, links = self.words, self.links
        for event, element in self.walk:
            if event == "start":
                text = self.enter(element)
            else:
                if element is self.box.element:
                    self.close_box()
                if links and element is links[-1]:
                    links.pop()
                text = element.tail
            if text and (words or not text.isspace()):
                words.append(text)
                if links:
                    self.linked += len(text.strip())
        self.close_box()
        return self.layout

    def enter(self, element: HtmlElement) -> str | None:
        """Start on an element, and return the text that it opens with."""
        tag: str = element.tag  # type: ignore[assignment]  # comments were dropped in parsing
        if tag in UNREAD:
            self.walk.skip_subtree()
            return None
        text = element.text
        if not text and not len(element) and tag != "img" and "-" not in tag:
            if self.words and tag not in INLINE:
                self.end_line()
            return None
        hints = 0 if tag in ("html", "body") else hints_of(element, tag)
        if hints & self.skipped or (
            hints & (UNSEEN | ELSEWHERE) and _is_needless(element, tag, hints, self.box)
        ):
            self.walk.skip_subtree()
            return None
        if tag == "a" and not element.get("href", "#").startswith("#"):
            self.links.append(element)
        if tag not in INLINE or ((hints or tag in CAPTION_PARTS) and self.stands_apart(hints)):
            self.open_box(element, tag, hints)
        return text

    def stands_apart(self, hints: int) -> bool:
        """Whether an inline element with these hints is more than a part of a sentence."""
        box = self.box
        if (hints | box.hints) & CAPTION:
            return True
        if not hints:
            return False
        return box.tag not in RUNNING_TEXT or bool(box.parent and box.parent.hints & (CAPTION | FIGURE))

    def open_box(self, element: HtmlElement, tag: str, hints: int) -> None:
        if self.words:
            self.end_line()
        self.box = Box(element, tag, self.box, hints, hints | self.box.context, len(self.layout.lines))
        self.layout.boxes.append(self.box)
        is_custom_image = hints & FIGURE and "-" in tag and (element.get("src") or element.get("data-src"))
        if tag == "img" or is_custom_image:
            link = self.links[-1].get("href", "")[:LONGEST_ADDRESS] if self.links else ""
            self.layout.pictures.append(Picture(self.box, link))

    def close_box(self) -> None:
        if self.words:
            self.end_line()
        box, lines = self.box, self.layout.lines
        box.end = len(lines)
        if box.tag in ("article", "main") and _is_a_story(lines[box.start : box.start + OPENING_LINES]):
            self.skipped = NOT_TEXT  # from here on, what is named as clutter cannot be the article
        self.box = box.parent or box

    def end_line(self) -> None:
        if text := squeeze("".join(self.words)):
            lines = self.layout.lines
            lines.append(Line(text, self.linked and min(self.linked / len(text), 1), self.box, len(lines)))
        self.words.clear()
        self.linked = 0


def _is_a_story(lines: list[Line]) -> bool:
    prose = sum(len(line.text) for line in lines if line.box.tag == "p" and len(line.text) > 100)
    return prose > 1000 and any(line.box.tag == "h1" for line in lines)


def _is_needless(element: HtmlElement, tag: str, hints: int, parent: Box) -> bool:
    """Menus are half of a page's elements, and need no reading once it is sure that they are only menus."""
    if hints & UNSEEN:
        return tag in INLINE
    if (hints | parent.context) & (FIGURE | CAPTION):  # a photo has a footer too
        return False
    return tag == "ul" or (
        bool(hints & CHROME) and next(element.iter("p", "h1", "br", "figure"), None) is None
    )
