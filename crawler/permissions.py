"""Reads what a publisher allows from its robots meta tags and X-Robots-Tag headers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from crawler.errors import NoindexError
from crawler.extract import parse_date

ROBOT_NAME = "newsblaster"

_DIRECTIVE = re.compile(r"([\w-]+)(\s*:\s*)?")
_DATE = re.compile(r"(?:[a-z]+(?: \d\d?)?,)?[^,]{0,60}")  # Its only comma follows a weekday or "June 25".
_EXPIRY = "unavailable_after:"
_WITH_VALUE = {"max-snippet", "max-image-preview", "max-video-preview"}


@dataclass(frozen=True, slots=True)
class Permissions:
    index: bool = True
    images: bool = True
    large_preview: bool = True
    max_snippet: int | None = None
    unavailable_after: datetime | None = None
    server_time: datetime | None = None  # the publisher's clock decides whether a page has expired

    def raise_if_noindex(self) -> None:
        if not self.index:
            raise NoindexError("marked noindex")
        if self.unavailable_after and self.unavailable_after <= (self.server_time or datetime.now(UTC)):
            raise NoindexError("past its unavailable_after date")


def read_permissions(lines: Iterable[str], server_time: datetime | None = None) -> Permissions:
    """Parses lines that each hold the content of one tag or header. Where they differ, the strictest wins."""
    directives = {directive for line in lines for directive in _directives_for_us(line)}
    limits = [int(found[1]) for each in directives if (found := re.fullmatch(r"max-snippet:(\d{1,9})", each))]
    expiries = (parse_date(each.removeprefix(_EXPIRY)) for each in directives if each.startswith(_EXPIRY))
    return Permissions(
        index=not directives & {"noindex", "none"},
        images=not directives & {"noindex", "none", "noimageindex", "max-image-preview:none"},
        large_preview="max-image-preview:standard" not in directives,
        max_snippet=0 if "nosnippet" in directives else min(limits, default=None),
        unavailable_after=min(filter(None, expiries), default=None),
        server_time=server_time,
    )


def _directives_for_us(line: str) -> Iterator[str]:
    """Yields the directives that apply to us. A prefix such as `otherbot:` addresses another robot."""
    for_us, pending = True, ""
    line = line.lower()
    for found in _DIRECTIVE.finditer(line):
        word, colon = found.groups()
        if colon and word == "unavailable_after":
            if for_us and (date := _DATE.match(line, found.end())):
                yield _EXPIRY + date[0].upper()
        elif colon and word in _WITH_VALUE:
            pending = f"{word}:"
        elif colon and word[0].isalpha():  # Otherwise, the word is part of the time in an unavailable_after.
            for_us = word in (ROBOT_NAME, "robots")
        else:
            if for_us:
                yield pending + word
            pending = ""
