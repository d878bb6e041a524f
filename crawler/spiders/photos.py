"""Fetches a photo from the first of its URLs that works."""

from crawler.errors import FetchError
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
    errors = []
    for url in (photo.url, *photo.fallbacks):
        try:
            response, thumbnails = await client.fetch(url, read_photo, options)
        except FetchError as error:
            errors.append(error)
            continue
        if not read_permissions(robots_headers(response)).images:  # This holds for the photo's copies too.
            return PhotoSkipped(photo.url, "marked noindex")
        return PhotoFetched(photo.url, thumbnails)
    return PhotoSkipped(
        photo.url, str(errors[0]), any(error.should_retry(photo.failures) for error in errors)
    )
