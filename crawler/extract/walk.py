"""From a tree to a layout."""

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.hints import CAPTION, FIGURE, NOT_TEXT, hints_of
from crawler.extract.layout import HEADINGS, INLINE, Box, Layout, Line, Picture
from crawler.extract.markup import FIRST_IDEOGRAPH, LONGEST_ADDRESS, squeeze
from crawler.extract.skimming import Skimmer

UNREAD = frozenset({
    "head", "title", "script", "style", "link", "meta", "template", "svg", "math", "canvas", "iframe",
    "object", "select", "textarea", "input", "rt", "rp",
})  # fmt: skip
RUNNING_TEXT = HEADINGS | {"p"}
NAMELESS = frozenset({"html", "body", "source"})  # libxml2 puts what follows a <source> inside it
SET_OFF = frozenset({"em", "i", "small"})
CAPTION_PARTS = frozenset({"span", "small", "cite"})


def lay_out(root: HtmlElement, is_article: bool) -> Layout:
    return _Typesetter(root, Skimmer(root, is_article)).run()


class _Typesetter:
    """One walk over the tree, without recursion."""

    def __init__(self, root: HtmlElement, skimmer: Skimmer) -> None:
        self.skimmer = skimmer
        self.walk = etree.iterwalk(root, events=("start", "end"))
        self.box = Box(root, "page", None, 0, 0, 0)
        self.layout = Layout([self.box])
        self.links: list[HtmlElement] = []
        self.words: list[str] = []
        self.linked = 0

    def run(self) -> Layout:
        words, links, spine = self.words, self.links, self.skimmer.spine
        for event, element in self.walk:
            if event == "start":
                text = self.enter(element)
            else:
                if element is self.box.element:
                    self.close_box()
                    if element in spine and self.skimmer.is_done_after(element):
                        break
                if links and element is links[-1]:
                    links.pop()
                text = element.tail
            if text and (words or not text.isspace()):
                words.append(text)
                if links:
                    self.linked += len(text.strip())
        for _ in list(self.box.outwards()):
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
        hints = 0 if tag in NAMELESS else hints_of(element, tag)
        if tag in SET_OFF and self.is_line_under_picture(element):
            hints |= CAPTION
        if hints & NOT_TEXT and self.skimmer.is_needless(element, tag, hints, hints | self.box.context):
            self.walk.skip_subtree()
            return None
        if tag == "a" and not element.get("href", "#").startswith("#"):
            self.links.append(element)
        if tag not in INLINE or ((hints or tag in CAPTION_PARTS) and self.stands_apart(hints)):
            self.open_box(element, tag, hints)
        return text

    def is_line_under_picture(self, element: HtmlElement) -> bool:
        """Whether it is all that follows a picture in its paragraph, or all of the next paragraph."""
        if (
            self.words
            or not self.layout.pictures
            or element.getnext() is not None
            or squeeze(element.tail or "")
        ):
            return False
        picture = self.layout.pictures[-1].box
        if picture.start != len(self.layout.lines) or not picture.parent or picture.context & FIGURE:
            return False
        return self.box is picture.parent or self.box.element.getprevious() is picture.parent.element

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
        self.box = box.parent or box

    def end_line(self) -> None:
        if text := squeeze("".join(self.words)):
            lines, length = self.layout.lines, len(text)
            size = 2.5 * length if text[length // 2] >= FIRST_IDEOGRAPH else length
            lines.append(Line(text, self.linked and min(self.linked / length, 1), self.box, len(lines), size))
        self.words.clear()
        self.linked = 0
