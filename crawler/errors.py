"""The crawler's errors. A `FetchError` concerns one source, page or photo, and says whether to retry."""

MAX_TRIES = 4
MAX_POSTPONEMENTS = 24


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


class UnreadableError(FetchError):
    """The resource exists but cannot be read. What its listing said about it is still valid."""


class TransientError(FetchError):
    """The fetch may well succeed next time."""

    def should_retry(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_TRIES


class PostponedError(TransientError):
    """No request was sent, because of the state of the host."""

    def should_retry(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_POSTPONEMENTS


class WarcError(Exception):
    pass
