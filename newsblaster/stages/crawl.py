"""Crawls the sources, and stores each event as it comes."""

import threading
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from crawler.crawl import CrawlError, crawl
from crawler.records import (
    ArticleLink,
    DeadLink,
    HostBlocked,
    HostClosed,
    PhotoFetched,
    PhotoSkipped,
    Plan,
    SourceListed,
)
from newsblaster.config import Config
from newsblaster.config.settings import SourceSettings
from newsblaster.distributed.crawling import DaskCrawlWorkers
from newsblaster.errors import NewsblasterError
from newsblaster.stages.context import RunContext
from newsblaster.stages.crawl_events import store_event
from newsblaster.store import frontier, revisits, sources

MAX_RETRIES = 500  # of stored articles' pages, in one crawl


def crawl_sources(context: RunContext, stop: threading.Event | None = None) -> None:
    archive, config = context.archive, context.config
    urls = [source.url for source in config.active_sources]
    with archive.transaction():
        frontier.delete_orphaned_links(archive, [source.url for source in config.sources])
        for source in config.sources:
            sources.rename(archive, source.url, source.name)  # a paused one too
        due = revisits.get_due(archive, urls, context.now)[:MAX_RETRIES]
        plan = build_plan(context, config.active_sources, due)
        pending = frontier.get_pending_links(archive, urls)
        plan = replace(
            plan,
            links=tuple(revisits.without_blocked(archive, pending, context.now)),
            photos=frontier.get_pending_images(archive, _paused_urls(config)),
        )
    follow_plan(context, plan, "Fetching sources and articles", stop)


def build_plan(
    context: RunContext, listed: Iterable[SourceSettings], revisited: Iterable[ArticleLink]
) -> Plan:
    archive, config = context.archive, context.config
    return Plan(
        tuple(sources.register(archive, s.url, s.name, config.section_of(s)) for s in listed),
        frontier.StoredSeenUrls(archive.folder, _paused_urls(config)),
        config.crawl.policy,
        closed_hosts=frontier.get_paused_hosts(archive, context.system_time),
        workers=DaskCrawlWorkers(config.compute.scheduler) if config.compute.scheduler else None,
        revisits=tuple(revisited),
    )


def _paused_urls(config: Config) -> tuple[str, ...]:
    return tuple(source.url for source in config.sources if source.paused)


def follow_plan(context: RunContext, plan: Plan, activity: str, stop: threading.Event | None = None) -> None:
    done, total = 0, len(plan.sources) + len({link.key for link in plan.links}) + len(plan.revisits)
    context.progress(activity, done, total)
    try:
        with closing(crawl(plan, stop=stop)) as events:
            for event in events:
                store_event(context, event)
                if context.stats.photos_paused:
                    break
                done += not isinstance(event, PhotoFetched | PhotoSkipped | HostClosed | HostBlocked)
                total += len(event.links + event.changed) if isinstance(event, SourceListed) else 0
                total += isinstance(event, DeadLink) and event.successor is not None
                context.progress(activity, done, total + 1)  # the extra step is the last articles' photos
    except CrawlError as error:
        raise NewsblasterError(f"{error} What was fetched is kept.") from error
    context.progress(activity, total, total)
