"""Chooses the best URL for an image element, and tells whether two URLs show one photo."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from lxml.html import HtmlElement

from crawler.extract.markup import MAX_URL_LENGTH, absolute_url

# A URL in a srcset may hold commas; only white space ends it.
SRCSET_ENTRY = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,|\s+(\d{1,5}(?:\.\d+)?)([wx])[^,]*|[^,]*)")
LAZY_ATTRIBUTE = re.compile(r"data-.*(?:src|original|lazy|url|image|img|full|large|hi-?res)")
IMAGE_URL = re.compile(r"(?:https?:)?/\S+|[^\s{\[]+\.(?:jpe?g|png|webp|avif|gif)\b\S*", re.I)
PLACEHOLDER = re.compile(
    r"\.svg\b|(?<![a-z])(?:blank|spacer|pixel|transparent|loading|loader|spinner|lazy(?:load)?|empty"
    r"|1x1|grey|gray|fallback|default)[-_\dx]*\.(?:gif|png)|placeholder|^(?:javascript|about):"
)
SIZE_IN_NAME = re.compile(r"[-_]\d{2,4}x\d{2,4}\b|-scaled\b|@\dx")
FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b")
MAX_SOURCES = 20
DEFAULT_WIDTH = 600  # for a URL that states none


def best_image_url(image: HtmlElement, base: str) -> str:
    """Returns the URL of the widest version that is not a placeholder."""
    versions = sorted(_versions(image), key=lambda version: -version[0])
    return next((absolute_url(base, url) for _, url in versions if not is_placeholder(url)), "")


def is_placeholder(url: str) -> bool:
    return url[:5].lower() in ("data:", "blob:") or bool(PLACEHOLDER.search(url.lower()))


def _versions(image: HtmlElement) -> Iterator[tuple[float, str]]:
    picture = next(image.iterancestors("picture"), None)
    is_its_image = picture is not None and next(picture.iter("img"), None) is image
    sources = islice(picture.iter("source"), MAX_SOURCES) if picture is not None and is_its_image else ()
    for element in (image, *sources):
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
