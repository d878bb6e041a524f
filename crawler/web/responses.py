"""What a response, or the lack of one, means for us."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy import exceptions
from scrapy.http import Response
from w3lib.html import get_meta_refresh

from crawler.failures import CrawlFailure, NotFound, Passing, Refused

SUCCESS = (200, 203)
BUSY = (429, 503)
_FORWARDING_PAGE_BYTES = 2000
_FORWARDING_SECONDS = 5  # a longer meta refresh reloads a page that has content of its own

_ERRORS: dict[type[Exception], tuple[type[CrawlFailure], str]] = {
    exceptions.CannotResolveHostError: (Passing, "host not found"),
    exceptions.DownloadConnectionRefusedError: (Passing, "connection refused"),
    exceptions.DownloadTimeoutError: (Passing, "timed out"),
    exceptions.ResponseDataLossError: (Passing, "download cut short"),
    exceptions.DecompressionError: (Passing, "damaged download"),
    exceptions.DownloadCancelledError: (Refused, "too large"),
    exceptions.IgnoreRequest: (Refused, "too large"),  # once decompressed
}


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").strip()


def robots_headers(response: Response) -> list[str]:
    return [line.decode("latin-1") for line in response.headers.getlist("X-Robots-Tag")]


def redirect_target(response: Response) -> str:
    if response.status in (301, 302, 303, 307, 308):
        return (response.headers.get("Location") or b"").decode(errors="replace")
    if response.status == 200 and len(response.body) < _FORWARDING_PAGE_BYTES:
        seconds, target = get_meta_refresh(response.body.decode(errors="replace"), response.url)
        return target if target and (seconds or 0) <= _FORWARDING_SECONDS else ""
    return ""


def retry_after(response: Response) -> float | None:
    """The seconds for which a busy server asks to be left alone."""
    if response.status not in BUSY:
        return None
    value = header(response, "Retry-After")
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


def status_failure(status: int) -> CrawlFailure:
    if status in (404, 410):
        return NotFound(f"not found (HTTP {status})")
    if status in (408, 425, *BUSY):
        return Passing(f"server busy (HTTP {status})")
    if status >= 500:
        return Passing(f"server error (HTTP {status})")
    return Refused(f"refused (HTTP {status})")


def download_failure(error: Exception) -> CrawlFailure:
    if type(error) in _ERRORS:
        kind, reason = _ERRORS[type(error)]
        return kind(reason)
    details = str(error).lower()
    if "certificate" in details or "verificationerror" in details:
        return Passing("certificate not trusted")
    return Passing("connection failed")
