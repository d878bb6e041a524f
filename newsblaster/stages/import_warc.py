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
from newsblaster.stages.context import RunContext
from newsblaster.stages.crawl import store_event
from newsblaster.store import frontier, sources

ABSENT = "not in the WARC files"


def import_warcs(context: RunContext, files: Sequence[Path]) -> None:
    """Pages first, and then the photos that they show, which may be in any of the files."""
    detours, damage = RedirectMap(), dict[Path, WarcError]()
    with closing(SandboxPool()) as sandboxes:
        for activity, take in ("Reading pages", _import_pages), ("Reading photos", _import_photos):
            for [file] in in_batches(files, 1, activity, context.progress):
                try:
                    take(context, file, sandboxes, detours)
                except WarcError as error:
                    damage[file] = error
    if damage:
        causes = "".join(f"{error}.\n" for error in damage.values())
        raise InputError(f"{causes}All that could be read is kept, and `newsblaster build` publishes it.")


def _import_photos(context: RunContext, file: Path, sandboxes: SandboxPool, detours: RedirectMap) -> None:
    def lacking(url: str) -> list[str]:
        addresses = sorted(detours.urls_leading_to(url))
        return [
            address for address in addresses if frontier.was_image_skipped(context.archive, ABSENT, address)
        ]

    for event in read_photos(file, sandboxes, lambda url: bool(lacking(url))):
        for address in lacking(event.url):  # asked anew, as another capture of it may have been under way
            store_event(context, replace(event, url=address))


def _import_pages(context: RunContext, file: Path, sandboxes: SandboxPool, detours: RedirectMap) -> None:
    archive = context.archive
    outlets = {site_of(source.url): source.name for source in context.config.sources}
    for event, taken in read_pages(file, sandboxes, detours):
        if not isinstance(event, ArticleFound):  # a later crawl may fare better, so nothing is settled
            context.stats.skipped[f"pages: {event.reason}"] += 1
            continue
        site = event.link.source
        with archive.transaction():
            sources.register(archive, site, outlets.get(site, site), "")
            store_event(replace(context, now=min(taken or context.now, context.now)), event)
            for image in event.article.images:  # so that no crawl goes looking for it
                frontier.skip_image(archive, PhotoSkipped(image.url, ABSENT))
