"""Imports web archives in place of a crawl."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from crawler.errors import WarcError
from crawler.records import ArticleFound, PhotoSkipped
from crawler.sandbox import SandboxPool
from crawler.urls import site_of
from crawler.warc.captures import RedirectMap
from crawler.warc.reader import read_pages, read_photos
from newsblaster.batching import in_batches
from newsblaster.errors import InputError
from newsblaster.stages.clock import note_article_times
from newsblaster.stages.context import RunContext
from newsblaster.stages.crawl_events import store_event
from newsblaster.store import frontier, sources

ABSENT = "not in the WARC files"


def import_warcs(context: RunContext, files: Sequence[Path]) -> None:
    """Imports all pages and then their photos, since a page's photo may be in any of the files."""
    redirects, errors = RedirectMap(), dict[Path, WarcError]()
    with closing(SandboxPool()) as sandboxes:
        for activity, import_file in ("Reading pages", _import_pages), ("Reading photos", _import_photos):
            for [file] in in_batches(files, 1, activity, context.progress):
                try:
                    import_file(context, file, sandboxes, redirects)
                except WarcError as error:
                    errors[file] = error
    if errors:
        causes = "".join(f"{error}.\n" for error in errors.values())
        raise InputError(f"{causes}All that could be read is kept, and `newsblaster build` publishes it.")


def _import_photos(context: RunContext, file: Path, sandboxes: SandboxPool, redirects: RedirectMap) -> None:
    def missing_urls(url: str) -> list[str]:
        addresses = sorted(redirects.urls_leading_to(url))
        return [
            address for address in addresses if frontier.was_image_skipped(context.archive, ABSENT, address)
        ]

    for event in read_photos(file, sandboxes, lambda url: bool(missing_urls(url))):
        for address in missing_urls(event.url):  # another capture may have been stored meanwhile
            store_event(context, replace(event, url=address))


def _import_pages(context: RunContext, file: Path, sandboxes: SandboxPool, redirects: RedirectMap) -> None:
    archive = context.archive
    outlets = {site_of(source.url): source.name for source in context.config.sources}
    for event, captured in read_pages(file, sandboxes, redirects):
        if not isinstance(event, ArticleFound):  # not marked as seen: a later crawl may succeed
            context.stats.skipped[f"pages: {event.reason}"] += 1
            continue
        site = event.link.source
        note_article_times(context, *filter(None, [captured]))
        with archive.transaction():
            sources.register(archive, site, outlets.get(site, site), "")
            store_event(replace(context, now=min(captured or context.now, context.now)), event)
            for image in event.article.images:  # marked as skipped, so that no crawl fetches it
                frontier.skip_image(archive, PhotoSkipped(image.url, ABSENT))
