"""The photos in a feed's entry. feedparser would detach Media RSS captions from their photos."""

import re
from collections.abc import Iterator

from lxml import etree

from crawler.articles import MAX_IMAGES
from crawler.extract import Image
from crawler.listings.listing import listed_image
from crawler.listings.markup import Element, one_line, parse_fragment, parse_xml, text_at

MIN_DECLARED_WIDTH = 100  # below it lie counters and avatars

_NOT_A_PICTURE = re.compile(r"\.(mp[34]|m4[av]|m3u8|mov|webm|ogg|pdf|svg)(\?|$)", re.IGNORECASE)


def media_by_entry(markup: str, base: str) -> list[list[Image]]:
    entries = list(parse_xml(markup).iter("{*}item", "{*}entry"))
    for entry in entries:  # after an unclosed tag they nest, and one would take the next one's photos
        if (parent := entry.getparent()) is not None:
            parent.remove(entry)
    return [[_described(picture, base) for picture in _pictures(entry)[:MAX_IMAGES]] for entry in entries]


def _pictures(entry: Element) -> list[Element]:
    """Media RSS pictures; failing those, enclosures; failing those, a thumbnail. Each in its largest size."""
    for path in (".//{*}content[@url]", "{*}enclosure", "{*}link[@rel='enclosure']", ".//{*}thumbnail[@url]"):
        sizes: dict[object, list[Element]] = {}
        for picture in filter(_is_picture, entry.iterfind(path)):
            sizes.setdefault(_identity(picture), []).append(picture)
        if sizes:
            return [max(pictures, key=_width) for pictures in sizes.values()]
    return []


def _identity(picture: Element) -> object:
    """Equal for the sizes of one photo."""
    if str(picture.tag).endswith("thumbnail"):
        return picture.getparent()
    if (group := next(picture.iterancestors("{*}group"), None)) is not None:
        return group
    return _link(picture).partition("?")[0] if _width(picture) else _link(picture)


def _described(picture: Element, base: str) -> Image:
    title = _inherited(picture, "title")
    caption = _inherited(picture, "description", "text") or (title if " " in title else "")  # not IMG_2041
    return listed_image(_link(picture), base, caption, _inherited(picture, "credit", "copyright"))


def inline_images(markup: str, base: str) -> Iterator[Image]:
    if "<img" not in markup.lower():
        return
    for picture in parse_fragment(markup).iter("img"):
        if _is_picture(picture):
            caption = picture.xpath("string(ancestor::figure[1]//figcaption)")
            yield listed_image(_link(picture), base, caption, alt=one_line(picture.get("alt", "")))


def _link(element: Element) -> str:
    return element.get("url") or element.get("href") or element.get("src") or ""


def _is_picture(element: Element) -> bool:
    kind = element.get("medium") or element.get("type") or "image"
    tiny = 0 < _width(element) < MIN_DECLARED_WIDTH
    return kind.lower().startswith("image") and not tiny and not _NOT_A_PICTURE.search(_link(element))


def _width(element: Element) -> int:
    found = re.fullmatch(r"(\d{1,6})(px)?", element.get("width", ""))
    return int(found[1]) if found else 0


def _inherited(picture: Element, *names: str) -> str:
    """Media RSS lets a detail stand on the picture, on its group, or on the entry."""
    for holder in [picture, *picture.iterancestors("{*}content", "{*}group", "{*}item", "{*}entry")]:
        for name in names:
            for detail in holder.iterfind(f"{{*}}{name}"):
                if _is_media_rss(detail) and (text := text_at(detail, ".")):
                    return text
    return ""


def _is_media_rss(element: Element) -> bool:
    return element.prefix == "media" or "mrss" in (etree.QName(element).namespace or "")
