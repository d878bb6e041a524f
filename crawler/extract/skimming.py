"""What needs no reading. Menus, teasers and comments are most of a page's elements.

Names mislead, so clutter is passed over only where it cannot hold the article or its lead photo.
"""

from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.hints import BARRIER, CAPTION, CHROME, COMMENTS, ELSEWHERE, FIGURE, UNSEEN
from crawler.extract.layout import INLINE

OPENING = 1000  # letters of paragraphs under a headline that leave no doubt where the article is
SHORTEST_PARAGRAPH = 100
PARAGRAPHS_IN_A_TEASER = 3


class Skimmer:
    """Follows a walk, and tells it what to skip and when to stop."""

    def __init__(self, root: HtmlElement, is_article: bool) -> None:
        """A page that does not say that it is an article may be an index, whose teasers must be read."""
        self.opening = _opening(root) if is_article else []
        self.spine = {outer for element in self.opening for outer in (element, *element.iterancestors())}
        self.is_above_headline = bool(self.opening)
        self.is_past_opening = False

    def is_needless(self, element: HtmlElement, tag: str, hints: int, context: int) -> bool:
        if hints & UNSEEN:
            return tag in INLINE
        if context & (FIGURE | CAPTION) or element in self.spine:  # a photo has a footer too
            return False
        if self.is_above_headline and hints & (ELSEWHERE | COMMENTS | BARRIER):
            return not _holds(element, "figure")
        if not hints & (ELSEWHERE | COMMENTS):
            return False
        if tag == "ul":
            return True
        if self.is_past_opening:
            return not _holds(element, "p", "br", more_than=PARAGRAPHS_IN_A_TEASER)
        return bool(hints & CHROME) and not _holds(element, "p", "h1", "br", "figure")

    def is_done_after(self, element: HtmlElement) -> bool:
        """To be asked as each element of the spine ends."""
        headline, last_paragraph = self.opening
        self.is_above_headline &= element is not headline
        self.is_past_opening |= element is last_paragraph
        return self.is_past_opening and element in headline.iterancestors("article", "main")


def _opening(root: HtmlElement) -> list[HtmlElement]:
    """The first headline that much prose follows, and the paragraph that makes it enough."""
    headline, prose = None, 0
    for element in root.iter("h1", "p"):
        if element.tag == "h1":
            headline, prose = element, 0
        elif headline is not None:
            length = len(etree.tostring(element, method="text", encoding=str, with_tail=False))
            prose += length if length > SHORTEST_PARAGRAPH else 0
            if prose > OPENING:
                return [headline, element]
    return []


def _holds(element: HtmlElement, *tags: str, more_than: int = 0) -> bool:
    return next(islice(element.iter(*tags), more_than, None), None) is not None
