"""Takes things out of the archive: at the user's word, or to keep to its limits."""

from collections.abc import Collection

from newsblaster.batching import in_batches
from newsblaster.stages.context import RunContext
from newsblaster.stages.summarize import rebuild_versions, summarize_stories
from newsblaster.store import articles, deletion, editions, photos, story_versions
from newsblaster.store.archive import Archive

STORIES_AT_ONCE = 1000


def remove_articles(context: RunContext, ids: Collection[int], reason: str = deletion.REMOVED) -> None:
    """Some stories at a time, and summarized beforehand, so that readers' labels need not wait."""
    summarize_stories(context)  # what a stopped run left untold would else be retold outside any edition
    archive, latest = context.archive, editions.get_latest_date(context.archive)
    by_story = deletion.group_by_story(archive, ids)
    for batch in in_batches(list(by_story), STORIES_AT_ONCE, "Removing articles", context.progress):
        doomed = {article for story in batch for article in by_story[story]}
        retellings = {
            story: rebuild_versions(story, left, latest)
            for story in batch
            if story
            and latest
            and (left := [a for a in articles.get_by_story(archive, story) if a.id not in doomed])
        }
        with archive.transaction():
            deletion.delete_articles(archive, doomed, reason)
            for story, installments in retellings.items():
                story_versions.delete_all(archive, story, min(installments))
                for edition, installment in installments.items():
                    story_versions.save_summary(archive, edition, installment)
            deletion.delete_empty_editions(archive)


def purge_deleted(archive: Archive) -> None:
    """What a removal leaves in files and indexes."""
    from newsblaster.search.indexing import delete_index

    photos.empty_trash(archive)
    deletion.purge_caption_index(archive)
    delete_index(archive)
