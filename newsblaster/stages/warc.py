"""Imports web archives in place of a crawl."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from crawler.captures import Detours, WarcError
from crawler.records import ArticleFound, PhotoSkipped
from crawler.sandbox import Sandboxes
from crawler.urls import site_of
from crawler.warc import read_pages, read_photos
from newsblaster.errors import InputError
from newsblaster.stages.batches import in_batches
from newsblaster.stages.crawl import store_event
from newsblaster.stages.work import Work
from newsblaster.store import frontier, sources

ABSENT = "not in the WARC files"


def import_warcs(work: Work, files: Sequence[Path]) -> None:
    """Pages first, and then the photos that they show, which may be in any of the files."""
    detours, damage = Detours(), dict[Path, WarcError]()
    with closing(Sandboxes()) as sandboxes:
        for activity, take in ("Reading pages", _import_pages), ("Reading photos", _import_photos):
            for [file] in in_batches(files, 1, activity, work.progress):
                try:
                    take(work, file, sandboxes, detours)
                except WarcError as error:
                    damage[file] = error
    if damage:
        causes = "".join(f"{error}.\n" for error in damage.values())
        raise InputError(f"{causes}All that could be read is kept, and `newsblaster build` publishes it.")


def _import_photos(work: Work, file: Path, sandboxes: Sandboxes, detours: Detours) -> None:
    def lacking(url: str) -> list[str]:
        addresses = sorted(detours.addresses_of(url))
        return [address for address in addresses if frontier.lacks_photo(work.archive, ABSENT, address)]

    for event in read_photos(file, sandboxes, lambda url: bool(lacking(url))):
        for address in lacking(event.url):  # asked anew, as another capture of it may have been under way
            store_event(work, replace(event, url=address))


def _import_pages(work: Work, file: Path, sandboxes: Sandboxes, detours: Detours) -> None:
    archive = work.archive
    outlets = {site_of(source.url): source.name for source in work.config.sources}
    for event, taken in read_pages(file, sandboxes, detours):
        if not isinstance(event, ArticleFound):  # a later crawl may fare better, so nothing is settled
            work.account.skipped[f"pages: {event.reason}"] += 1
            continue
        site = event.lead.source
        with archive.transaction():
            sources.register(archive, site, outlets.get(site, site), "")
            store_event(replace(work, now=min(taken or work.now, work.now)), event)
            for image in event.article.images:  # so that no crawl goes looking for it
                frontier.skip_photo(archive, PhotoSkipped(image.url, ABSENT))
