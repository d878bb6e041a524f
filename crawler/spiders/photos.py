"""Fetches a photo from the first of its URLs that works."""

import re
from urllib.parse import urlsplit

from crawler.errors import FetchError, PrivateAddressError
from crawler.permissions import read_permissions
from crawler.readers import read_photo
from crawler.records import PendingPhoto, PhotoFetched, PhotoSkipped
from crawler.remote.client import RemoteFetcher
from crawler.web.blocks import BlockedHosts
from crawler.web.requests import PHOTO, FetchOptions
from crawler.web.responses import robots_headers
from crawler.web.spider import PoliteSpider


async def fetch_photo(
    photo: PendingPhoto, client: PoliteSpider | RemoteFetcher, blocks: BlockedHosts
) -> PhotoFetched | PhotoSkipped:
    options = FetchOptions(PHOTO, blocks.check_url, referer=photo.referer)
    reason, try_again = "", False
    for url in (photo.url, *photo.fallbacks):
        try:
            response, thumbnails = await client.fetch(url, read_photo, options)
        except FetchError as error:
            reason = reason or str(error)
            try_again |= error.should_retry(photo.failures) and not _is_private_number(url, error)
            continue
        if not read_permissions(robots_headers(response)).images:  # This holds for the photo's copies too.
            return PhotoSkipped(photo.url, "marked noindex")
        return PhotoFetched(photo.url, thumbnails)
    return PhotoSkipped(photo.url, reason, try_again)


def _is_private_number(url: str, error: FetchError) -> bool:
    """Returns whether the URL spells out its private address, so that no DNS filter can be the cause."""
    is_number = re.fullmatch(r"[\d.]+|.*:.*", urlsplit(url).hostname or "")
    return isinstance(error, PrivateAddressError) and bool(is_number)
