"""Judges whether each source still yields news."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from crawler.records import ArticleLink, ListingStats
from newsblaster.config.settings import SourceSettings
from newsblaster.store.archive import Archive
from newsblaster.store.sources import LISTING_STATS, keep_latest_outcomes

MAX_OUTCOMES = 50  # for each source
MIN_FAILURES_IN_A_ROW = 2
# A source is stale after a few times its longest recent pause, within these bounds.
STALE_AFTER_PAUSES = 3
MIN_STALE_AGE, MAX_STALE_AGE = timedelta(days=3), timedelta(days=365)
ASSUMED_PAUSE = timedelta(days=14)  # where a listing has one date


@dataclass(frozen=True)
class SourceHealth:
    name: str
    url: str  # without its user name and password
    articles: int
    last_success: str | None = None
    last_error: str | None = None  # None unless the latest crawl failed
    last_error_at: str | None = None
    warning: str | None = None
    read_in_full: float | None = None  # the share of its latest pages
    paused: bool = False  # if so, it has neither an error nor a warning

    @property
    def failing(self) -> bool:
        return self.last_error is not None


def record_page(archive: Archive, link: ArticleLink, error: str, now: datetime) -> None:
    query = "REPLACE INTO page_outcomes VALUES (?, ?, ?, ?)"
    archive.db.execute(query, (link.source, link.key, now.isoformat(), error))
    keep_latest_outcomes(archive, "page_outcomes", link.source, MAX_OUTCOMES)


def get_all(archive: Archive, configured: Iterable[SourceSettings], now: datetime) -> list[SourceHealth]:
    """Returns the health of every configured source, including those never crawled."""
    return [_get(archive, source, now) for source in configured]


def _get(archive: Archive, source: SourceSettings, now: datetime) -> SourceHealth:
    query = "SELECT last_success, last_error, last_error_at, listing_stats FROM sources WHERE url = ?"
    success, error, error_at, stats = archive.db.execute(query, (source.url,)).fetchone() or [None] * 4
    page_warning, share = judge_pages(archive, source.url)
    listing_warning = judge_listing(LISTING_STATS.validate_json(stats), now) if stats else None
    if source.paused:
        error = listing_warning = page_warning = None
    return SourceHealth(
        source.name,
        source.shown_url,
        archive.value("SELECT count(*) FROM articles WHERE source = ?", source.url),
        success,
        error,
        error_at if error else None,
        listing_warning or page_warning,
        share,
        source.paused,
    )


def judge_listing(stats: ListingStats, now: datetime) -> str | None:
    if not stats.entries:
        return "It lists no entries."
    if not stats.usable:
        return "None of its entries has a usable address."
    if not (dates := [date for date in stats.dates if date <= now + timedelta(days=1)]):
        return None
    pause = max((newer - older for newer, older in pairwise(dates)), default=ASSUMED_PAUSE)
    if (age := now - dates[0]) > min(max(STALE_AFTER_PAUSES * pause, MIN_STALE_AGE), MAX_STALE_AGE):
        return f"It has gone stale: its newest entry is {age.days:,} days old."
    return None


def judge_pages(archive: Archive, source: str) -> tuple[str | None, float | None]:
    """Returns a warning if a source's latest pages all failed, and the share that was read in full."""
    query = "SELECT crawled, error FROM page_outcomes WHERE source = ?"
    if not (outcomes := archive.db.execute(query, (source,)).fetchall()):
        return None, None
    read = [crawled for crawled, error in outcomes if not error]
    share = round(len(read) / len(outcomes), 2)
    errors = Counter(error for crawled, error in outcomes if crawled > max(read, default=""))
    if errors.total() < min(MIN_FAILURES_IN_A_ROW, len(outcomes)):
        return None, share
    [(cause, _)] = errors.most_common(1)
    return f"Its latest pages could not be read ({cause}); {share:.0%} were read in full.", share
