"""Flattens an HTML tree into a layout."""

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.access import remove_text
from crawler.extract.hints import BYLINE, CAPTION, CREDIT, FIGURE, NO_SNIPPET, NOT_TEXT, hints_of
from crawler.extract.image_urls import unshown_image
from crawler.extract.layout import HEADINGS, INLINE, Box, ImageElement, Layout, Line
from crawler.extract.markup import FIRST_IDEOGRAPH, MAX_URL_LENGTH, collapse_whitespace
from crawler.extract.pruning import TreePruner

SKIPPED_TAGS = frozenset({
    "head", "title", "script", "style", "link", "meta", "template", "svg", "math", "canvas", "iframe",
    "object", "select", "textarea", "input", "rt", "rp",
})  # fmt: skip
RUNNING_TEXT = HEADINGS | {"p"}
PAGE_TAGS = frozenset({"html", "body"})
EMPHASIS_TAGS = frozenset({"em", "i", "small"})
CAPTION_PARTS = frozenset({"span", "small", "cite"})


def build_layout(root: HtmlElement, is_article: bool) -> Layout:
    return _LayoutBuilder(root, TreePruner(root, is_article)).run()


class _LayoutBuilder:
    """Builds a layout in one walk over the tree, without recursion."""

    def __init__(self, root: HtmlElement, pruner: TreePruner) -> None:
        self.pruner = pruner
        self.walk = etree.iterwalk(root, events=("start", "end"))
        self.box = Box(root, "page", None, 0, 0, 0)
        self.layout = Layout([self.box])
        self.links: list[HtmlElement] = []
        self.images_before: dict[Box, int] = {}  # by open figure
        self.fragments: list[str] = []
        self.linked_length = 0

    def run(self) -> Layout:
        fragments, links, ancestors = self.fragments, self.links, self.pruner.ancestors
        for event, element in self.walk:
            if event == "start":
                text = self.enter(element)
            else:
                if element is self.box.element:
                    self.close_box()
                    if element in ancestors and self.pruner.should_stop_after(element):
                        break
                if links and element is links[-1]:
                    links.pop()
                text = element.tail
            if text and (fragments or not text.isspace()):
                fragments.append(text)
                if links:
                    self.linked_length += len(text.strip())
        for _ in list(self.box.self_and_ancestors()):
            self.close_box()
        return self.layout

    def enter(self, element: HtmlElement) -> str | None:
        """Handles the start of an element, and returns the text that it opens with."""
        tag: str = element.tag  # type: ignore[assignment]  # comments were dropped in parsing
        if tag in SKIPPED_TAGS:
            self.walk.skip_subtree()
            return None
        text = element.text
        if not text and not len(element) and tag != "img" and "-" not in tag:
            if self.fragments and tag not in INLINE:
                self.end_line()
            return None
        # libxml2 puts what follows a <source> inside it.
        hints = 0 if tag == "source" else hints_of(element, tag)
        if hints & NO_SNIPPET:
            remove_text(element)
            text, hints = None, hints & ~NO_SNIPPET
        if hints and tag in PAGE_TAGS:
            hints = 0
        if tag in EMPHASIS_TAGS and self.is_line_under_image(element):
            hints |= CAPTION
        if hints & NOT_TEXT and self.pruner.should_skip(element, tag, hints, hints | self.box.context):
            self.walk.skip_subtree()
            return None
        if tag == "a" and not element.get("href", "#").startswith("#"):
            self.links.append(element)
        if tag not in INLINE or ((hints or tag in CAPTION_PARTS) and self.needs_own_box(hints)):
            self.open_box(element, tag, hints)
        return text

    def is_line_under_image(self, element: HtmlElement) -> bool:
        """Returns whether the element is the rest of an image's paragraph, or the whole next one."""
        if (
            self.fragments
            or not self.layout.images
            or element.getnext() is not None
            or collapse_whitespace(element.tail or "")
        ):
            return False
        image = self.layout.images[-1].box
        if image.start != len(self.layout.lines) or not image.parent or image.context & FIGURE:
            return False
        return self.box is image.parent or self.box.element.getprevious() is image.parent.element

    def needs_own_box(self, hints: int) -> bool:
        """Returns whether an inline element with these hints is more than a part of a sentence."""
        box = self.box
        if (hints | box.hints) & CAPTION or (box.hints & CREDIT and box.context & CAPTION):
            return True
        if not hints:  # A span in the line under a figure's image is often the credit.
            images = self.layout.images
            is_under_image = images and len(self.layout.lines) - images[-1].box.start <= 1
            return bool(box.context & FIGURE and box.tag not in RUNNING_TEXT and is_under_image)
        if box.hints & BYLINE:
            return True
        return box.tag not in RUNNING_TEXT or bool(box.parent and box.parent.hints & (CAPTION | FIGURE))

    def open_box(self, element: HtmlElement, tag: str, hints: int) -> None:
        if self.fragments:
            self.end_line()
        self.box = Box(element, tag, self.box, hints, hints | self.box.context, len(self.layout.lines))
        self.layout.boxes.append(self.box)
        is_custom_image = hints & FIGURE and "-" in tag and (element.get("src") or element.get("data-src"))
        if tag == "img" or is_custom_image:
            self.add_image(self.box)
        elif tag in ("figure", "picture") or (
            hints & FIGURE and "ImageObject" in element.get("itemtype", "")
        ):
            self.images_before[self.box] = len(self.layout.images)

    def add_image(self, box: Box) -> None:
        link = self.links[-1].get("href", "")[:MAX_URL_LENGTH] if self.links else ""
        self.layout.images.append(ImageElement(box, link))

    def close_box(self) -> None:
        if self.fragments:
            self.end_line()
        box, lines = self.box, self.layout.lines
        box.end = len(lines)
        is_empty_figure = box.hints & FIGURE and self.images_before.pop(box, -1) == len(self.layout.images)
        if is_empty_figure and (image := unshown_image(box.element)) is not None:
            self.layout.boxes.append(Box(image, "img", box, 0, box.context, box.start, box.start))
            self.add_image(self.layout.boxes[-1])
        self.box = box.parent or box

    def end_line(self) -> None:
        if text := collapse_whitespace("".join(self.fragments)):
            lines, length = self.layout.lines, len(text)
            size = 2.5 * length if text[length // 2] >= FIRST_IDEOGRAPH else length
            lines.append(
                Line(
                    text,
                    self.linked_length and min(self.linked_length / length, 1),
                    self.box,
                    len(lines),
                    size,
                )
            )
        self.fragments.clear()
        self.linked_length = 0
