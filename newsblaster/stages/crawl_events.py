"""Stores each event of a crawl in a transaction of its own."""

import io
from collections import Counter

from crawler.errors import KNOWN_ELSEWHERE
from crawler.records import (
    ArticleFound,
    ArticleGone,
    ArticleUnchanged,
    CrawlEvent,
    DeadLink,
    HostBlocked,
    HostClosed,
    PageSkipped,
    PhotoFetched,
    PhotoSkipped,
    SourceFailed,
    SourceListed,
    Thumbnails,
)
from newsblaster.config.values import without_credentials
from newsblaster.stages.clock import note_listing_time
from newsblaster.stages.context import RunContext
from newsblaster.store import (
    deletion,
    entries,
    found_articles,
    frontier,
    photos,
    revisits,
    source_health,
    sources,
)


def store_event(context: RunContext, event: CrawlEvent) -> None:
    if not context.is_paused():  # or its link or image stays pending
        with context.archive.transaction():
            _store(context, event)


def _store(context: RunContext, event: CrawlEvent) -> None:
    archive, stats, now = context.archive, context.stats, context.now
    match event:
        case SourceListed():
            _store_listing(context, event)
        case SourceFailed():
            sources.record_error(archive, event.source, event.reason, now)
            stats.source_errors[without_credentials(event.source)] = event.reason
        case ArticleFound():
            _store_article(context, event)
        case ArticleUnchanged() | ArticleGone() | PageSkipped() | DeadLink():
            _store_other_outcome(context, event)
        case HostBlocked():
            revisits.block_host(archive, event, now)
        case HostClosed():
            frontier.pause_host(archive, event)
        case PhotoFetched():
            _store_photo(context, event)
        case PhotoSkipped():
            frontier.skip_image(archive, event)
            _count_skipped(context, frontier.get_image_source(archive, event.url), _describe("photos", event))


def _store_listing(context: RunContext, event: SourceListed) -> None:
    archive = context.archive
    note_listing_time(context, event)
    frontier.add_links(archive, event.links + event.spares)
    entries.save(archive, event.changed + event.noted)
    revisits.add_changed(archive, event.changed, context.now)
    if len(event.links) >= context.config.crawl.max_articles_per_source:
        sources.limit_history(archive, event, context.now)
    sources.record_success(archive, event, context.now)
    context.stats.sources_reached += 1


def _store_article(context: RunContext, event: ArticleFound) -> None:
    archive, stats = context.archive, context.stats
    outcome = found_articles.save(archive, event, context.now)
    stats.articles += outcome == "new"
    stats.changed += outcome == "changed"
    if outcome == "changed" and event.link.article:
        entries.reset_restamps(archive, event.link.article)
    if outcome != "known":
        is_complete = event.article.text and not event.try_again
        source_health.record_page(archive, event.link, "" if is_complete else event.page_error, context.now)
    if not event.page_error:
        revisits.unblock_host(archive, event.link.url)
    if outcome == "known" and event.link.article is None:
        _count_skipped(context, event.link.source, "pages: a known article under another address")
    elif event.page_error:
        kind = "revisits" if event.link.article else "pages, with the feed's entry kept"
        _count_skipped(context, event.link.source, f"{kind}: {event.page_error}")


def _store_other_outcome(
    context: RunContext, event: ArticleUnchanged | ArticleGone | PageSkipped | DeadLink
) -> None:
    archive, now, source, revisited = context.archive, context.now, event.link.source, event.link.article
    match event:
        case ArticleUnchanged() if revisited:
            revisits.finish(archive, revisited, now)
            revisits.unblock_host(archive, event.link.url)
        case ArticleGone() if revisited:
            revisits.record_gone(archive, revisited, event, now)
        case PageSkipped() if revisited:
            (revisits.postpone if event.try_again else revisits.give_up)(archive, revisited, now)
            _count_skipped(context, source, _describe("revisits", event))
        case PageSkipped():
            frontier.skip_page(archive, event)
            if event.reason != KNOWN_ELSEWHERE:
                source_health.record_page(archive, event.link, event.reason, now)
            _count_skipped(context, source, _describe("pages", event))
        case DeadLink():
            frontier.mark_dead_link(archive, event)
            source_health.record_page(archive, event.link, event.reason, now)
            _count_skipped(context, source, f"pages: {event.reason}")


def _store_photo(context: RunContext, event: PhotoFetched) -> None:
    if frontier.is_image_used(context.archive, event.url):
        if photo := _find_or_add_photo(context, event.thumbnails):
            photos.attach(context.archive, event.url, photo)
        else:
            _store(context, PhotoSkipped(event.url, deletion.REMOVED))


def _count_skipped(context: RunContext, source: str, reason: str) -> None:
    context.stats.skipped[reason] += 1
    if source:
        context.stats.skipped_by_source.setdefault(without_credentials(source), Counter())[reason] += 1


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
