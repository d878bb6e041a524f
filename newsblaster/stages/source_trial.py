"""Reads sources' listings to see what they would bring. It fetches no article, and stores nothing."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from crawler.crawl import CrawlError, crawl
from crawler.records import ArticleLink, CrawlSource, HostClosed, NoSeenUrls, Plan, SourceFailed, SourceListed
from newsblaster.config import Config
from newsblaster.config.settings import SourceSettings
from newsblaster.store import frontier
from newsblaster.store.archive import DATABASE, open_archive
from newsblaster.store.source_health import judge_listing
from pipeline.progress import Progress, silent


@dataclass(frozen=True)
class SourceTrial:
    source: SourceSettings  # with its feed's URL, if its address led to one feed
    links: tuple[ArticleLink, ...] = ()
    error: str | None = None
    warning: str | None = None

    @property
    def refusal(self) -> str | None:
        """Why the source is not worth adding."""
        return self.error or (None if self.links else "it lists no articles")


def try_sources(
    config: Config,
    sources: Sequence[SourceSettings],
    progress: Progress = silent,
    time_limit: float | None = None,
) -> list[SourceTrial]:
    """Returns a trial for each source, in order. Those not read within `time_limit` seconds fail."""
    plan = Plan(
        tuple(CrawlSource(source.url) for source in sources),
        NoSeenUrls(),
        replace(config.crawl.policy, max_articles_per_source=sys.maxsize),
        closed_hosts=_get_closed_hosts(config),
        follow_links=False,
    )
    outcomes: dict[str, SourceListed | SourceFailed] = {}
    try:
        for event in crawl(plan, time_limit):
            if isinstance(event, SourceListed | SourceFailed):
                outcomes[event.source] = event
            progress("Trying sources", len(outcomes), len(sources))
    except CrawlError as error:
        outcomes = {s.url: SourceFailed(s.url, str(error).removesuffix(".")) for s in sources} | outcomes
    return [_to_trial(source, outcomes[source.url]) for source in sources]


def _get_closed_hosts(config: Config) -> tuple[HostClosed, ...]:
    if not (config.data / DATABASE).exists():
        return ()
    with open_archive(config.data) as archive:
        return frontier.get_paused_hosts(archive, datetime.now(UTC))


def _to_trial(source: SourceSettings, outcome: SourceListed | SourceFailed) -> SourceTrial:
    if isinstance(outcome, SourceFailed):
        return SourceTrial(source, error=outcome.reason)
    listings = [listing.url for listing in outcome.validators if listing.url != source.url]
    if len(listings) == 1 and "sitemap" not in listings[0]:  # an index's sitemaps come and go
        source = source.model_copy(update={"url": listings[0]})
    warning = judge_listing(outcome.stats, datetime.now(UTC)) if outcome.stats else None
    return SourceTrial(source, outcome.links, warning=warning)
