"""The best address for an image element, and whether two addresses show one photo."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from lxml.html import HtmlElement

from crawler.extract.markup import LONGEST_ADDRESS, absolute

# A candidate's URL may hold commas; only white space ends it.
CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,|\s+(\d{1,5}(?:\.\d+)?)([wx])[^,]*|[^,]*)")
LAZY = re.compile(r"data-.*(?:src|original|lazy|url|image|img|full|large|hi-?res)")
ADDRESS = re.compile(r"(?:https?:)?/\S+|[^\s{\[]+\.(?:jpe?g|png|webp|avif|gif)\b\S*", re.I)
PLACEHOLDER = re.compile(
    r"\.svg\b|(?<![a-z])(?:blank|spacer|pixel|transparent|loading|loader|spinner|lazy(?:load)?|empty"
    r"|1x1|grey|gray|fallback|default)[-_\dx]*\.(?:gif|png)|placeholder|^(?:javascript|about):"
)
SIZE_IN_NAME = re.compile(r"[-_]\d{2,4}x\d{2,4}\b|-scaled\b|@\dx")
FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)\b")
MOST_SOURCES = 20
USUAL_WIDTH = 600  # assumed of an address that states none


def best_source(image: HtmlElement, base: str) -> str:
    """The widest version on offer that is no placeholder."""
    offers = sorted(_offers(image), key=lambda offer: -offer[0])
    return next((absolute(base, url) for _, url in offers if not is_placeholder(url)), "")


def is_placeholder(url: str) -> bool:
    return url[:5].lower() in ("data:", "blob:") or bool(PLACEHOLDER.search(url.lower()))


def _offers(image: HtmlElement) -> Iterator[tuple[float, str]]:
    picture = next(image.iterancestors("picture"), None)
    is_its_image = picture is not None and next(picture.iter("img"), None) is image
    sources = islice(picture.iter("source"), MOST_SOURCES) if picture is not None and is_its_image else ()
    for element in (image, *sources):
        for name, value in element.items():
            if name.endswith("srcset"):
                for url, number, unit in CANDIDATE.findall(value):
                    yield float(number or 1) * (1 if unit == "w" else USUAL_WIDTH), url
            elif name == "src" and value.strip():
                yield USUAL_WIDTH - 1, value.strip()
            elif LAZY.match(name) and len(value) <= LONGEST_ADDRESS and ADDRESS.fullmatch(value):
                yield USUAL_WIDTH + 1, value


def identity(url: str) -> str:
    """What the addresses of one photo's sizes and formats have in common."""
    url = unquote(url).lower()
    inner = url[max(url.rfind("http://"), url.rfind("https://"), 0) :].partition("//")[2] or url
    path = SIZE_IN_NAME.sub("", inner.partition("?")[0])
    file = FILE.search(path)
    return path[: file.start()] if file else inner


def file_name(url: str) -> str:
    """A looser identity, which holds across folders and hosts if the file's name is distinctive."""
    photo = identity(url)
    name = photo.rpartition("/")[2]
    return name if len(name) >= 12 else photo
