"""Crawls the sources, and stores each event as it comes."""

import io
from contextlib import closing

from crawler.crawl import CrawlError, crawl
from crawler.records import (
    ArticleFound,
    DeadLink,
    Event,
    HostClosed,
    Listed,
    PageSkipped,
    PhotoFetched,
    PhotoSkipped,
    Plan,
    SourceFailed,
    Thumbnails,
)
from newsblaster.cluster.crawling import CrawlWorkers
from newsblaster.errors import NewsblasterError
from newsblaster.stages.work import Work
from newsblaster.store import articles, deletion, frontier, photos, sources
from newsblaster.store.space import is_short_of_space

ACTIVITY = "Fetching sources and articles"


def crawl_sources(work: Work) -> None:
    plan = _plan(work)
    done, total = 0, len(plan.sources) + len({lead.key for lead in plan.leads})
    work.progress(ACTIVITY, done, total)
    try:
        with closing(crawl(plan)) as events:
            for event in events:
                store_event(work, event)
                done += not isinstance(event, PhotoFetched | PhotoSkipped | HostClosed)
                total += len(event.leads) if isinstance(event, Listed) else 0
                total += isinstance(event, DeadLink) and event.successor is not None
                work.progress(ACTIVITY, done, total + 1)  # one more, for the photos that trail the articles
    except CrawlError as error:
        raise NewsblasterError(f"{error} What was fetched is kept.") from error
    work.progress(ACTIVITY, total, total)


def _plan(work: Work) -> Plan:
    archive, config = work.archive, work.config
    urls = [source.url for source in config.sources]
    paused = work.account.photos_paused = is_short_of_space(config, archive)
    with archive.transaction():
        frontier.forget_other_sources(archive, urls)
        return Plan(
            tuple(sources.register(archive, s.url, s.name, config.section_of(s)) for s in config.sources),
            frontier.StoredMemory(archive.folder),
            config.crawl.manners,
            frontier.waiting_leads(archive, urls),
            () if paused else frontier.waiting_photos(archive),
            frontier.closed_hosts(archive, work.now),
            follow_images=not paused,
            workers=CrawlWorkers(config.compute.scheduler) if config.compute.scheduler else None,
        )


def store_event(work: Work, event: Event) -> None:
    with work.archive.transaction():
        _store(work, event)


def _store(work: Work, event: Event) -> None:
    archive, account = work.archive, work.account
    match event:
        case Listed():
            frontier.add_leads(archive, event.leads + event.spares)
            sources.note_success(archive, event.source, event.validators, work.now)
            account.sources_reached += 1
        case SourceFailed():
            sources.note_error(archive, event.source, event.reason, work.now)
            account.source_errors[event.source] = event.reason
        case ArticleFound():
            _store_article(work, event)
        case PageSkipped():
            frontier.skip_page(archive, event)
            account.skipped[_describe("pages", event)] += 1
        case DeadLink():
            frontier.drop_link(archive, event)
            account.skipped[f"pages: {event.reason}"] += 1
        case HostClosed():
            frontier.close_host(archive, event)
        case PhotoFetched():
            _store_photo(work, event)
        case PhotoSkipped():
            frontier.skip_photo(archive, event)
            account.skipped[_describe("photos", event)] += 1


def _store_article(work: Work, event: ArticleFound) -> None:
    is_new = articles.add(work.archive, event, work.now)
    work.account.articles += is_new
    if not is_new:
        work.account.skipped["pages: a known article under another address"] += 1
    elif event.shortfall:
        work.account.skipped[f"pages, with the feed's entry kept: {event.shortfall}"] += 1


def _store_photo(work: Work, event: PhotoFetched) -> None:
    if is_short_of_space(work.config, work.archive):
        work.account.photos_paused = True  # it stays on the list of photos to fetch
    elif frontier.is_shown(work.archive, event.url):
        if photo := _identify(work, event.thumbnails):
            photos.attach(work.archive, event.url, photo)
        else:
            _store(work, PhotoSkipped(event.url, deletion.REMOVED))


def _describe(kind: str, event: PageSkipped | PhotoSkipped) -> str:
    return f"{kind}{', until next time' if event.try_again else ''}: {event.reason}"


def _identify(work: Work, thumbnails: Thumbnails) -> str | None:
    """The id of the stored photo of which this is a copy, or of a new one. None if it is banned."""
    from PIL import Image

    from pipeline.features.copies import fingerprint, is_copy

    if photos.exists(work.archive, same_bytes := photos.id_of(thumbnails)):
        return same_bytes
    if photos.is_banned(work.archive, same_bytes):
        return None
    found = fingerprint(Image.open(io.BytesIO(thumbnails.small), formats=["WEBP"]))
    for photo, data in photos.lookalikes(work.archive, found.keys):
        if is_copy(found.data, data):
            if photos.is_banned(work.archive, photo):
                return None
            photos.keep_if_better(work.archive, photo, thumbnails)
            return photo
    work.account.photos += 1
    return photos.add(work.archive, thumbnails, found.keys, found.data, work.now)
