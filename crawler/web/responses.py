"""Interprets responses and download errors."""

from datetime import UTC, datetime

from scrapy import exceptions
from scrapy.http import Response
from w3lib.html import get_meta_refresh

from crawler.errors import (
    BlockedError,
    FetchError,
    GoneError,
    NotFoundError,
    RefusedError,
    TransientError,
    UnreadableError,
)
from crawler.records import CacheValidators
from crawler.web.server_time import parse_http_date, read_server_time

SUCCESS = (200, 203)
BUSY = (429, 503)
PERMANENT_REDIRECTS = (301, 308)
# Firewalls send these headers only with their own answers.
_FIREWALL_HEADERS = (
    "cf-mitigated",
    "x-amzn-waf-action",
    "x-vercel-mitigated",
    "x-sucuri-block",
    "sg-captcha",
)
_FORWARDING_PAGE_BYTES = 2000
_FORWARDING_SECONDS = 5  # A longer meta refresh reloads a page that has content of its own.

_ERRORS: dict[type[Exception], tuple[type[FetchError], str]] = {
    exceptions.CannotResolveHostError: (TransientError, "host not found"),
    exceptions.DownloadConnectionRefusedError: (TransientError, "connection refused"),
    exceptions.DownloadTimeoutError: (TransientError, "timed out"),
    exceptions.ResponseDataLossError: (TransientError, "download cut short"),
    exceptions.DecompressionError: (TransientError, "damaged download"),
    exceptions.DownloadCancelledError: (UnreadableError, "too large"),
    # Scrapy raises this when the decompressed body is too large.
    exceptions.IgnoreRequest: (UnreadableError, "too large"),
}


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").strip()


def read_validators(url: str, response: Response) -> CacheValidators:
    return CacheValidators(url, header(response, "ETag"), header(response, "Last-Modified"))


def raise_if_blocked(response: Response) -> None:
    if any(name in response.headers for name in _FIREWALL_HEADERS):
        raise BlockedError(f"blocked by a firewall (HTTP {response.status})")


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
    """Returns the seconds for which a busy server asks to be left alone, if it does."""
    if response.status not in BUSY:
        return None
    value = header(response, "Retry-After")
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    if (date := parse_http_date(value)) is None:
        return None
    return max(0, (date - (read_server_time(response) or datetime.now(UTC))).total_seconds())


def error_for_status(status: int) -> FetchError:
    if status in (404, 410):
        return (GoneError if status == 410 else NotFoundError)(f"not found (HTTP {status})")
    if status in (408, 425, *BUSY):
        return TransientError(f"server busy (HTTP {status})")
    if status >= 500:
        return TransientError(f"server error (HTTP {status})")
    return (RefusedError if status in (202, 403, 406) else UnreadableError)(f"refused (HTTP {status})")


def error_for_download(error: Exception) -> FetchError:
    if type(error) in _ERRORS:
        error_type, reason = _ERRORS[type(error)]
        return error_type(reason)
    details = str(error).lower()
    if "certificate" in details or "verificationerror" in details:
        return TransientError("certificate not trusted")
    return TransientError("connection failed")
