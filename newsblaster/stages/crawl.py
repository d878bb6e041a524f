"""Crawls the sources, and stores each event as it comes."""

import io
from contextlib import closing

from crawler.crawl import CrawlError, crawl
from crawler.records import (
    ArticleFound,
    CrawlEvent,
    DeadLink,
    HostClosed,
    PageSkipped,
    PhotoFetched,
    PhotoSkipped,
    Plan,
    SourceFailed,
    SourceListed,
    Thumbnails,
)
from newsblaster.distributed.crawling import DaskCrawlWorkers
from newsblaster.errors import NewsblasterError
from newsblaster.stages.context import RunContext
from newsblaster.store import articles, deletion, frontier, photos, sources
from newsblaster.store.disk import is_low_on_space

ACTIVITY = "Fetching sources and articles"


def crawl_sources(context: RunContext) -> None:
    plan = _plan(context)
    done, total = 0, len(plan.sources) + len({link.key for link in plan.links})
    context.progress(ACTIVITY, done, total)
    try:
        with closing(crawl(plan)) as events:
            for event in events:
                store_event(context, event)
                done += not isinstance(event, PhotoFetched | PhotoSkipped | HostClosed)
                total += len(event.links) if isinstance(event, SourceListed) else 0
                total += isinstance(event, DeadLink) and event.successor is not None
                context.progress(ACTIVITY, done, total + 1)  # the extra step is the last articles' photos
    except CrawlError as error:
        raise NewsblasterError(f"{error} What was fetched is kept.") from error
    context.progress(ACTIVITY, total, total)


def _plan(context: RunContext) -> Plan:
    archive, config = context.archive, context.config
    urls = [source.url for source in config.sources]
    paused = context.stats.photos_paused = is_low_on_space(config, archive)
    with archive.transaction():
        frontier.delete_orphaned_links(archive, urls)
        return Plan(
            tuple(sources.register(archive, s.url, s.name, config.section_of(s)) for s in config.sources),
            frontier.StoredSeenUrls(archive.folder),
            config.crawl.policy,
            frontier.get_pending_links(archive, urls),
            () if paused else frontier.get_pending_images(archive),
            frontier.get_paused_hosts(archive, context.now),
            follow_images=not paused,
            workers=DaskCrawlWorkers(config.compute.scheduler) if config.compute.scheduler else None,
        )


def store_event(context: RunContext, event: CrawlEvent) -> None:
    with context.archive.transaction():
        _store(context, event)


def _store(context: RunContext, event: CrawlEvent) -> None:
    archive, stats = context.archive, context.stats
    match event:
        case SourceListed():
            frontier.add_links(archive, event.links + event.spares)
            sources.record_success(archive, event.source, event.validators, context.now)
            stats.sources_reached += 1
        case SourceFailed():
            sources.record_error(archive, event.source, event.reason, context.now)
            stats.source_errors[event.source] = event.reason
        case ArticleFound():
            _store_article(context, event)
        case PageSkipped():
            frontier.skip_page(archive, event)
            stats.skipped[_describe("pages", event)] += 1
        case DeadLink():
            frontier.mark_dead_link(archive, event)
            stats.skipped[f"pages: {event.reason}"] += 1
        case HostClosed():
            frontier.pause_host(archive, event)
        case PhotoFetched():
            _store_photo(context, event)
        case PhotoSkipped():
            frontier.skip_image(archive, event)
            stats.skipped[_describe("photos", event)] += 1


def _store_article(context: RunContext, event: ArticleFound) -> None:
    is_new = articles.add(context.archive, event, context.now)
    context.stats.articles += is_new
    if not is_new:
        context.stats.skipped["pages: a known article under another address"] += 1
    elif event.page_error:
        context.stats.skipped[f"pages, with the feed's entry kept: {event.page_error}"] += 1


def _store_photo(context: RunContext, event: PhotoFetched) -> None:
    if is_low_on_space(context.config, context.archive):
        context.stats.photos_paused = True  # the image stays pending
    elif frontier.is_image_used(context.archive, event.url):
        if photo := _find_or_add_photo(context, event.thumbnails):
            photos.attach(context.archive, event.url, photo)
        else:
            _store(context, PhotoSkipped(event.url, deletion.REMOVED))


def _describe(kind: str, event: PageSkipped | PhotoSkipped) -> str:
    return f"{kind}{', until next time' if event.try_again else ''}: {event.reason}"


def _find_or_add_photo(context: RunContext, thumbnails: Thumbnails) -> str | None:
    """Returns the id of the stored photo that an image duplicates or of a new one, or None if banned."""
    from PIL import Image

    from pipeline.duplicates import fingerprint, is_duplicate

    if photos.exists(context.archive, same_bytes := photos.make_id(thumbnails)):
        return same_bytes
    if photos.is_banned(context.archive, same_bytes):
        return None
    found = fingerprint(Image.open(io.BytesIO(thumbnails.small), formats=["WEBP"]))
    for photo, data in photos.get_duplicate_candidates(context.archive, found.keys):
        if is_duplicate(found.data, data):
            if photos.is_banned(context.archive, photo):
                return None
            photos.keep_if_better(context.archive, photo, thumbnails)
            return photo
    context.stats.photos += 1
    return photos.add(context.archive, thumbnails, found.keys, found.data, context.now)
