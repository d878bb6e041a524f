"""Says what a download is for, and builds its headers."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from crawler.records import CacheValidators
from crawler.urls import host_of, web_url


@dataclass(frozen=True, slots=True)
class ResourceType:
    accept: str
    max_bytes: int  # after decompression


PAGE = ResourceType("text/html,application/xhtml+xml,*/*;q=0.5", 10 * 2**20)
LISTING = ResourceType("application/rss+xml,application/atom+xml,application/feed+json,*/*;q=0.9", 50 * 2**20)
PHOTO = ResourceType("image/jpeg,image/png,image/webp;q=0.9,*/*;q=0.5", 20 * 2**20)
ROBOTS = ResourceType("text/plain,*/*;q=0.5", 10 * 2**20)


@dataclass(frozen=True, slots=True)
class FetchOptions:
    resource_type: ResourceType
    # This is called before each request, redirects included, and may raise `FetchError`.
    check_url: Callable[[str], None] = lambda url: None
    validators: CacheValidators | None = None
    referer: str = ""  # the URL of the page that shows the resource

    @property
    def is_conditional(self) -> bool:
        return bool(self.validators and (self.validators.etag or self.validators.last_modified))

    def headers_for(self, url: str) -> dict[str, str]:
        headers = {"Accept": self.resource_type.accept, "Referer": _referer(web_url(self.referer), url)}
        if known := self.validators:
            headers |= {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
        return {name: value for name, value in headers.items() if value}


def _referer(page: str, target: str) -> str:
    """Follows the browsers' default policy, strict-origin-when-cross-origin."""
    scheme, target_scheme = urlsplit(page).scheme, urlsplit(target).scheme
    if not page or (scheme, target_scheme) == ("https", "http"):
        return ""
    is_same_origin = (scheme, host_of(page)) == (target_scheme, host_of(target))
    return page if is_same_origin else f"{scheme}://{host_of(page)}/"
