"""Why a source, a page or a photo could not be had, and whether to ask again."""

MAX_TRIES = 4
MAX_POSTPONEMENTS = 24


class CrawlError(Exception):
    """The crawl as a whole cannot go on."""


class WorkerLostError(Exception):
    """A worker went away with an errand, which may be given again."""


class CrawlFailure(Exception):  # noqa: N818
    """Its message is a short phrase without particulars, so that reasons can be counted."""

    def worth_another_try(self, earlier_failures: int) -> bool:
        return False


class Unwanted(CrawlFailure):
    """Not to be kept in any form: gone, unsafe, unindexed, or already ours."""


class NotFound(Unwanted):
    """Nothing is at this very address, though another spelling of it may work."""


class Refused(CrawlFailure):
    """It exists, but we cannot read it. What its listing said of it still stands."""


class Passing(CrawlFailure):
    """It may well work next time."""

    def worth_another_try(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_TRIES


class Postponed(Passing):
    """Not even asked for, because of the state of its host."""

    def worth_another_try(self, earlier_failures: int) -> bool:
        return earlier_failures + 1 < MAX_POSTPONEMENTS
