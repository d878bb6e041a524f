"""Decides which parts of the tree to skip. Menus, teasers and comments are most of a page's elements.

Class names mislead, so clutter is skipped only where it cannot hold the article or its lead photo.
"""

from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.hints import BARRIER, CAPTION, COMMENTS, FIGURE, NAVIGATION, PROMOTION, SCREEN_READER
from crawler.extract.layout import INLINE

# This many letters of paragraphs under a headline leave no doubt where the article is.
MIN_OPENING_LENGTH = 1000
MIN_PARAGRAPH_LENGTH = 100
MAX_TEASER_PARAGRAPHS = 3


class TreePruner:
    """Follows a walk over the tree, and tells it what to skip and when to stop."""

    def __init__(self, root: HtmlElement, is_article: bool) -> None:
        """A page that does not declare itself an article may be an index, whose teasers must be read."""
        self.opening = _find_opening(root) if is_article else []
        self.ancestors = {outer for element in self.opening for outer in (element, *element.iterancestors())}
        self.is_above_headline = bool(self.opening)
        self.is_past_opening = False

    def should_skip(self, element: HtmlElement, tag: str, hints: int, context: int) -> bool:
        if hints & SCREEN_READER:
            return tag in INLINE
        if context & (FIGURE | CAPTION) or element in self.ancestors:  # A figure may have a footer too.
            return False
        if self.is_above_headline and hints & (PROMOTION | COMMENTS | BARRIER):
            return not _contains(element, "figure")
        if not hints & (PROMOTION | COMMENTS):
            return False
        if tag == "ul":
            return True
        if self.is_past_opening:
            return not _contains(element, "p", "br", more_than=MAX_TEASER_PARAGRAPHS)
        return bool(hints & NAVIGATION) and not _contains(element, "p", "h1", "br", "figure")

    def should_stop_after(self, element: HtmlElement) -> bool:
        """Returns whether the walk can stop. It must be called as each element in `ancestors` ends."""
        headline, last_paragraph = self.opening
        self.is_above_headline &= element is not headline
        self.is_past_opening |= element is last_paragraph
        return self.is_past_opening and element in headline.iterancestors("article", "main")


def _find_opening(root: HtmlElement) -> list[HtmlElement]:
    """Returns the first headline that enough prose follows, and the paragraph that makes it enough."""
    headline, prose = None, 0
    for element in root.iter("h1", "p"):
        if element.tag == "h1":
            headline, prose = element, 0
        elif headline is not None:
            length = len(etree.tostring(element, method="text", encoding=str, with_tail=False))
            prose += length if length > MIN_PARAGRAPH_LENGTH else 0
            if prose > MIN_OPENING_LENGTH:
                return [headline, element]
    return []


def _contains(element: HtmlElement, *tags: str, more_than: int = 0) -> bool:
    return next(islice(element.iter(*tags), more_than, None), None) is not None
