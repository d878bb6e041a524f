"""Takes things out of the archive: at the user's word, or to keep to its limits."""

from collections.abc import Collection
from datetime import timedelta

from newsblaster.stages.stories import retell
from newsblaster.stages.work import Work
from newsblaster.store import deletion, photos, space
from newsblaster.store.archive import Archive


def remove_articles(work: Work, articles: Collection[int], reason: str = deletion.REMOVED) -> None:
    with work.archive.transaction():
        for story in deletion.delete_articles(work.archive, articles, reason):
            retell(work, story)
        deletion.drop_empty_editions(work.archive)


def erase_remains(archive: Archive) -> None:
    """What a removal leaves in files and indexes."""
    from newsblaster.searching.indexing import discard_index

    photos.empty_trash(archive)
    deletion.purge_caption_index(archive)
    discard_index(archive)


def prune(work: Work) -> None:
    """Whole stories go, oldest first, but never one of the latest edition's own."""
    archive, limits = work.archive, work.config.archive
    photos.empty_trash(archive)
    if limits.keep_days:
        _prune(work, space.prunable_articles(archive, work.now - timedelta(days=limits.keep_days)))
    while limits.max_gigabytes:
        used = space.disk_use(archive, work.now).total
        excess = 1 - limits.max_gigabytes * space.GIGABYTE / used
        if excess <= 0 or not (oldest := space.prunable_articles(archive, work.now, share=excess)):
            break
        _prune(work, oldest)


def _prune(work: Work, articles: Collection[int]) -> None:
    if articles:
        remove_articles(work, articles, deletion.PRUNED)
        photos.empty_trash(work.archive)
        work.account.pruned += len(articles)
