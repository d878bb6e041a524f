"""Chooses the best URLs for an image element, and tells whether two URLs show one photo."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from lxml.html import HtmlElement

from crawler.extract.markup import MAX_URL_LENGTH, absolute_url

# A URL in a srcset may hold commas; only white space ends it.
SRCSET_ENTRY = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,|\s+(\d{1,5}(?:\.\d+)?)([wx])[^,]*|[^,]*)")
LAZY_ATTRIBUTE = re.compile(r"data-.*(?:src|original|lazy|url|image|img|full|large|hi-?res)")
IMAGE_URL = re.compile(r"(?:https?:)?/\S+|[^\s{\[]+\.(?:jpe?g|png|webp|avif|gif)\b\S*", re.I)
PLACEHOLDER_FILE = re.compile(
    r"(?<![a-z])(?:blank|spacer|pixel|transparent|loading|loader|spinner|lazy(?:load)?|empty"
    r"|1x1|grey|gray|fallback|default)[-_\dx]*\.(?:gif|png)"
)
SVG = re.compile(r"\.svg\b")
SIZE_IN_NAME = re.compile(r"[-_]\d{2,4}x\d{2,4}\b|-scaled\b|@\dx")
FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b")
UNPRINTABLE = re.compile(r"[\x00-\x1f\ufffe\uffff]")  # lxml refuses these in an attribute
MAX_SOURCES = 20
MAX_FIGURE_ELEMENTS = 30
MAX_URLS = 4
DEFAULT_WIDTH = 600  # for a URL that states none
USEFUL_WIDTH = 800  # that of the large thumbnail
MAX_WIDTH = 4000  # A wider image may have more bytes or pixels than the crawler accepts.
READABLE_TYPE = re.compile(r"\s*(?:$|(?:image/)?(?:p?jpe?g|png|webp|gif|avif))", re.I)
UNREADABLE_FILES = (".jxl", ".jp2", ".jxr", ".heic", ".heif", ".tif", ".tiff")


class ImageUrls(NamedTuple):
    best: tuple[str, ...]  # the smallest that fills a thumbnail, then the next best few
    widest: str  # identifies the photo, as other uses of it are most likely to share this URL


def image_urls(image: HtmlElement, base: str) -> ImageUrls | None:
    versions = sorted(_versions(image), key=lambda version: rank_width(version[0]))
    ranked = dict.fromkeys(url for _, url in versions)
    best = list(islice(filter(_is_usable, ranked), MAX_URLS))
    if not best or not (urls := tuple(filter(None, (absolute_url(base, url) for url in best)))):
        return None
    by_width = (url for _, url in sorted(versions, key=lambda version: -version[0]))
    widest = next(url for url in by_width if url in best or _is_usable(url))
    return ImageUrls(urls, urls[0] if widest == best[0] else absolute_url(base, widest))


def _is_usable(url: str) -> bool:
    return not is_placeholder(url) and not url.lower().endswith(UNREADABLE_FILES)


def rank_width(width: float) -> tuple[int, float]:
    """Returns a sort key that puts first the smallest width that fills a thumbnail."""
    if width > MAX_WIDTH:
        return 2, width
    if width >= USEFUL_WIDTH:
        return 0, width
    return 1 if width >= USEFUL_WIDTH / 2 else 3, -width


def unshown_image(figure: HtmlElement) -> HtmlElement | None:
    """Returns an <img> for a figure that has none, and names its photo in microdata or for a script."""
    for element in islice(figure.iter(), MAX_FIGURE_ELEMENTS):
        if element.tag in ("video", "audio", "iframe") or "VideoObject" in element.get("itemtype", ""):
            break
        is_url = element.get("itemprop") in ("url", "contentUrl")
        for name, value in element.items():
            if name.endswith("srcset") and READABLE_TYPE.match(element.get("type", "")):
                return figure.makeelement("img", srcset=UNPRINTABLE.sub(" ", value))
            is_source = name in ("itemid", "data-src") or (is_url and name in ("content", "href"))
            if is_source and (FILE.search(value.lower()) or "ImageObject" in figure.get("itemtype", "")):
                return figure.makeelement("img", src=UNPRINTABLE.sub("", value))
    return None


def is_placeholder(url: str) -> bool:
    if url[:11].lower().startswith(("data:", "blob:", "javascript:", "about:")):
        return True
    url = url.lower()
    if "placeholder" in url or SVG.search(url):
        return True
    return (".gif" in url or ".png" in url) and bool(PLACEHOLDER_FILE.search(url))


def _versions(image: HtmlElement) -> Iterator[tuple[float, str]]:
    picture = next(image.iterancestors("picture"), None)
    is_its_image = picture is not None and next(picture.iter("img"), None) is image
    sources = islice(picture.iter("source"), MAX_SOURCES) if picture is not None and is_its_image else ()
    for element in (image, *(tag for tag in sources if READABLE_TYPE.match(tag.get("type", "")))):
        for name, value in element.items():
            if name.endswith("srcset"):
                for url, number, unit in SRCSET_ENTRY.findall(value):
                    yield float(number or 1) * (1 if unit == "w" else DEFAULT_WIDTH), url
            elif name == "src" and value.strip():
                yield DEFAULT_WIDTH - 1, value.strip()
            elif LAZY_ATTRIBUTE.match(name) and len(value) <= MAX_URL_LENGTH and IMAGE_URL.fullmatch(value):
                yield DEFAULT_WIDTH + 1, value


def photo_key(url: str) -> str:
    """Returns a key that the URLs of one photo's sizes and formats have in common."""
    url = unquote(url).lower()
    inner = url[max(url.rfind("http://"), url.rfind("https://"), 0) :].partition("//")[2] or url
    path = SIZE_IN_NAME.sub("", inner.partition("?")[0])
    file = FILE.search(path)
    return path[: file.start()] if file else inner


def file_name(url: str) -> str:
    """Returns a looser `photo_key`, which holds across folders and hosts if the file name is distinctive."""
    key = photo_key(url)
    name = key.rpartition("/")[2]
    return name if len(name) >= 12 else key
