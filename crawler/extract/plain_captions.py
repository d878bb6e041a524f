"""Finds the lines that only their place and form mark as captions, as no tag or class names them."""

from crawler.extract.credits import MAX_CREDIT_LENGTH, split_credit
from crawler.extract.hints import NOT_TEXT, QUOTE
from crawler.extract.layout import HEADINGS, Layout, Line

MAX_PLAIN_LENGTH = 250


def find_plain_captions(layout: Layout, paragraphs: list[Line]) -> set[int]:
    """Returns the short lines under images that have a credit, or a form that no other paragraph has."""
    under_images = {image.box.start for image in layout.images}
    forms = {_form(line) for line in paragraphs if line.index not in under_images}
    first = paragraphs[0].index if paragraphs else len(layout.lines)
    found = set()
    last = paragraphs[-1].index + 1 if paragraphs else len(layout.lines)
    for index in under_images.intersection(range(min(last + 1, len(layout.lines)))):
        line = layout.lines[index]
        is_other = line.box.tag in HEADINGS or line.box.tag == "li" or line.box.context & (NOT_TEXT | QUOTE)
        if is_other or line.size > MAX_PLAIN_LENGTH or line.link_density > 0.5:
            continue
        # A standfirst and an opening paragraph have a form of their own too.
        if (forms and index > first and _form(line) not in forms) or _has_credit(line, layout):
            found.add(index)
    return found


def _form(line: Line) -> tuple[str | None, ...]:
    return line.box.tag, *map(line.box.element.get, ("class", "style", "align"))


def _has_credit(line: Line, layout: Layout) -> bool:
    following = (
        other for other in layout.lines[line.index + 1 : line.index + 2] if other.size < MAX_CREDIT_LENGTH
    )
    has_names = any(map(str.isalpha, split_credit(line.text)[1]))
    return has_names or any(not split_credit(other.text)[0] for other in following)
