"""Takes things out of the archive: at the user's word, or to keep to its limits."""

from collections.abc import Collection
from datetime import timedelta

from newsblaster.stages.batches import in_batches
from newsblaster.stages.stories import retold, tell_stories
from newsblaster.stages.work import Work
from newsblaster.store import deletion, editions, photos, space, stories
from newsblaster.store.archive import Archive

STORIES_AT_ONCE = 1000


def remove_articles(work: Work, articles: Collection[int], reason: str = deletion.REMOVED) -> None:
    """Some stories at a time, and summarized beforehand, so that readers' labels need not wait."""
    tell_stories(work)  # what a stopped run left untold would else be retold outside any edition
    archive, latest = work.archive, editions.latest(work.archive)
    by_story = deletion.by_story(archive, articles)
    for batch in in_batches(list(by_story), STORIES_AT_ONCE, "Removing articles", work.progress):
        doomed = {article for story in batch for article in by_story[story]}
        retellings = {
            story: retold(story, left, latest)
            for story in batch
            if story
            and latest
            and (left := [a for a in stories.articles_of(archive, story) if a.id not in doomed])
        }
        with archive.transaction():
            deletion.delete_articles(archive, doomed, reason)
            for story, installments in retellings.items():
                stories.forget_installments(archive, story, min(installments))
                for edition, installment in installments.items():
                    stories.tell(archive, edition, installment)
            deletion.drop_empty_editions(archive)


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
