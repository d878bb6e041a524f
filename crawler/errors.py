"""The crawler's errors. A `FetchError` concerns one source, page or photo, and says whether to retry."""

from datetime import datetime

MAX_TRIES = 4
MAX_POSTPONEMENTS = 24
KNOWN_ELSEWHERE = "known under another address"


class CrawlError(Exception):
    """The crawl as a whole cannot go on."""


class WorkerLostError(Exception):
    """A worker went away during a fetch, which may be sent again."""


class FetchError(Exception):
    """One source, page or photo failed. The message is a short generic phrase, so reasons can be counted."""

    def should_retry(self, earlier_failures: int) -> bool:
        return False


class ExcludedError(FetchError):
    """Nothing of the resource is to be kept: it is gone, unsafe, marked noindex, or already stored."""


class NotFoundError(ExcludedError):
    """Nothing is at this exact URL, though another spelling of it may work."""


class GoneError(NotFoundError):
    """The publisher says that the resource was removed on purpose."""


class NoindexError(ExcludedError):
    """The publisher does not want the resource shown, or no longer does."""


class PrivateAddressError(ExcludedError):
    """The host has a private address. That may pass, since a DNS filter can be the cause."""

    def should_retry(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_POSTPONEMENTS


class NotModifiedError(FetchError):
    """A conditional request found nothing new to read."""

    server_time: datetime | None = None


class UnreadableError(FetchError):
    """The resource exists but cannot be read. What its listing said about it is still valid."""


class RefusedError(UnreadableError):
    """The refusal may be for this resource alone, or the first sign of a block."""

    def should_retry(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_TRIES


class BlockedError(UnreadableError):
    """A firewall answered in the publisher's place, or has already done so in this crawl."""

    def should_retry(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_POSTPONEMENTS


class TransientError(FetchError):
    """The fetch may well succeed next time."""

    def should_retry(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_TRIES


class PostponedError(TransientError):
    """No request was sent, because of the state of the host."""

    def should_retry(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_POSTPONEMENTS


class CrawlDelayError(PostponedError):
    """The host's Crawl-delay allows no more requests in this crawl."""


class WarcError(Exception):
    pass
