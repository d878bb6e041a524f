"""The photos in a feed's entry. feedparser would detach Media RSS captions from their photos."""

import re
from collections.abc import Iterator

from lxml import etree

from crawler.extract import Image
from crawler.listings.listing import listed_image
from crawler.listings.markup import Element, one_line, parse_fragment, text_at

MIN_DECLARED_WIDTH = 100  # below it lie counters and avatars

_NOT_A_PICTURE = re.compile(r"\.(mp[34]|m4[av]|m3u8|mov|webm|ogg|pdf|svg)(\?|$)", re.IGNORECASE)


def media_images(entry: Element, base: str) -> Iterator[Image]:
    """Media RSS pictures; failing those, enclosures; failing those, thumbnails."""
    pictures = [each for each in entry.iterfind(".//{*}content[@url]") if _is_picture(each)]
    pictures = pictures or [each for each in _enclosures(entry) if _is_picture(each)]
    pictures = pictures or [each for each in entry.iterfind(".//{*}thumbnail[@url]") if _is_picture(each)]
    seen: set[object] = set()
    for picture in sorted(pictures, key=_width, reverse=True):
        caption = _inherited(picture, "description", "text") or _inherited(picture, "title")
        link = picture.get("url") or picture.get("href") or ""
        # Sizes of one photo share a group, or all but the query of their address.
        parent = picture.getparent()
        photo = parent if parent is not None and parent is not entry else (link.partition("?")[0], caption)
        if photo not in seen:
            seen.add(photo)
            yield listed_image(link, base, caption, _inherited(picture, "credit", "copyright"))


def inline_images(markup: str, base: str) -> Iterator[Image]:
    if "<img" not in markup.lower():
        return
    for picture in parse_fragment(markup).iter("img"):
        if _is_picture(picture):
            caption = picture.xpath("string(ancestor::figure[1]//figcaption)")
            yield listed_image(picture.get("src", ""), base, caption, alt=one_line(picture.get("alt", "")))


def _enclosures(entry: Element) -> list[Element]:
    return [*entry.iterfind("{*}enclosure"), *entry.iterfind("{*}link[@rel='enclosure']")]


def _is_picture(element: Element) -> bool:
    kind = element.get("medium") or element.get("type") or "image"
    link = element.get("url") or element.get("href") or element.get("src") or ""
    tiny = 0 < _width(element) < MIN_DECLARED_WIDTH
    return kind.lower().startswith("image") and not tiny and not _NOT_A_PICTURE.search(link)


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
