"""Finds the images in a feed's entry. feedparser would detach Media RSS captions from their images."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml import etree

from crawler.articles import MAX_IMAGES
from crawler.extract import ArticleImage
from crawler.extract.image_urls import MAX_URLS, READABLE_TYPE, rank_width
from crawler.listings.listing import make_image
from crawler.listings.markup import Element, one_line, parse_fragment, parse_xml, plain_text, text_at
from crawler.urls import web_url

MIN_DECLARED_WIDTH = 100  # Narrower images are tracking pixels and avatars.

_NOT_AN_IMAGE = re.compile(r"\.(mp[34]|m4[av]|m3u8|mov|webm|ogg|pdf|svg)(\?|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class EntryMedia:
    images: tuple[ArticleImage, ...] = ()
    description: str = ""  # of a video or a recording; that of a photo is its caption


def media_by_entry(markup: str, url: str) -> list[EntryMedia]:
    entries = list(parse_xml(markup).iter("{*}item", "{*}entry"))
    outer_bases = [_base(entry.getparent(), url) for entry in entries]
    for entry in entries:  # After an unclosed tag entries nest, and one would take the next one's images.
        if (parent := entry.getparent()) is not None:
            parent.remove(entry)
    return list(map(_parse_media, entries, outer_bases))


def _parse_media(entry: Element, base: str) -> EntryMedia:
    photos = _image_elements(entry)[:MAX_IMAGES]
    images = tuple(_parse_photo(sizes, base) for sizes in photos)
    if not all(str(sizes[0].tag).endswith("thumbnail") for sizes in photos):
        return EntryMedia(images)
    descriptions = filter(_is_media_rss, entry.iter("{*}description", "{*}text"))
    return EntryMedia(images, next((plain_text(text_at(each, ".")) for each in descriptions), ""))


def _base(element: Element | None, outer: str) -> str:
    """Returns the URL that xml:base gives to the element's relative links."""
    return outer if element is None else web_url(element.base or "", outer) or outer


def _image_elements(entry: Element) -> list[list[Element]]:
    """Returns each photo's sizes, the best first: from Media RSS, or else enclosures, or else a thumbnail."""
    for path in (".//{*}content[@url]", "{*}enclosure", "{*}link[@rel='enclosure']", ".//{*}thumbnail[@url]"):
        sizes: dict[object, list[Element]] = {}
        for image in filter(_is_image, entry.iterfind(path)):
            sizes.setdefault(_photo_key(image), []).append(image)
        if sizes:
            return [sorted(images, key=_rank)[:MAX_URLS] for images in sizes.values()]
    return []


def _rank(image: Element) -> tuple[bool, tuple[int, float]]:
    return not READABLE_TYPE.match(image.get("type", "")), rank_width(_width(image))


def _photo_key(image: Element) -> object:
    """Returns a key that is equal for the sizes of one photo."""
    if str(image.tag).endswith("thumbnail"):
        return image.getparent()
    if (group := next(image.iterancestors("{*}group"), None)) is not None:
        return group
    return _url(image).partition("?")[0] if _width(image) else _url(image)


def _parse_photo(sizes: list[Element], base: str) -> ArticleImage:
    best, *others = (_parse_image(size, _base(size, base)) for size in sizes)
    caption, credit = next(((e.caption, e.credit) for e in (best, *others) if e.caption), ("", best.credit))
    return replace(best, caption=caption, credit=credit, fallbacks=tuple(e.url for e in others if e.url))


def _parse_image(image: Element, base: str) -> ArticleImage:
    title = _inherited(image, "title")
    # A title without a space is a file name, such as IMG_2041.
    caption = _inherited(image, "description", "text") or (title if " " in title else "")
    return make_image(_url(image), base, caption, _inherited(image, "credit", "copyright"))


def inline_images(markup: str, base: str) -> Iterator[ArticleImage]:
    if "<img" not in markup.lower():
        return
    for image in parse_fragment(markup).iter("img"):
        if _is_image(image):
            caption = image.xpath("string(ancestor::figure[1]//figcaption)")
            yield make_image(_url(image), base, caption, alt=one_line(image.get("alt", "")))


def _url(element: Element) -> str:
    return element.get("url") or element.get("href") or element.get("src") or ""


def _is_image(element: Element) -> bool:
    kind = element.get("medium") or element.get("type") or "image"
    tiny = 0 < _width(element) < MIN_DECLARED_WIDTH
    return kind.lower().startswith("image") and not tiny and not _NOT_AN_IMAGE.search(_url(element))


def _width(element: Element) -> int:
    found = re.fullmatch(r"(\d{1,6})(px)?", element.get("width", ""))
    return int(found[1]) if found else 0


def _inherited(image: Element, *names: str) -> str:
    """Finds a detail that Media RSS allows on the image, on its group, or on the entry."""
    for scope in [image, *image.iterancestors("{*}content", "{*}group", "{*}item", "{*}entry")]:
        for name in names:
            for detail in scope.iterfind(f"{{*}}{name}"):
                if _is_media_rss(detail) and (text := text_at(detail, ".")):
                    return text
    return ""


def _is_media_rss(element: Element) -> bool:
    return element.prefix == "media" or "mrss" in (etree.QName(element).namespace or "")
