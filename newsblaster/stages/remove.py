"""Removes articles from the archive, at the user's request or to keep to its limits."""

from collections.abc import Collection

from newsblaster.batching import in_batches
from newsblaster.stages.context import RunContext
from newsblaster.stages.summarize import summarize_stories
from newsblaster.stages.versions import rebuild_versions
from newsblaster.store import articles, deletion, editions, photos, story_versions
from newsblaster.store.archive import Archive

BATCH_SIZE = 1000  # stories


def remove_articles(context: RunContext, ids: Collection[int], reason: str = deletion.REMOVED) -> None:
    """Removes articles in batches. Summaries are rebuilt before each transaction, to keep it short."""
    summarize_stories(context)  # or a story that a stopped run did not summarize would miss its edition
    archive, latest = context.archive, editions.get_latest_date(context.archive)
    by_story = deletion.group_by_story(archive, ids)
    for batch in in_batches(list(by_story), BATCH_SIZE, "Removing articles", context.progress):
        removed = {article for story in batch for article in by_story[story]}
        rebuilt = {
            story: rebuild_versions(archive, story, remaining, latest, context.config.site.language)
            for story in batch
            if story
            and latest
            and (remaining := [a for a in articles.get_by_story(archive, story) if a.id not in removed])
        }
        with archive.transaction():
            deletion.delete_articles(archive, removed, reason)
            for story, versions in rebuilt.items():
                story_versions.replace_all(archive, story, versions)
            deletion.delete_empty_editions(archive)


def purge_deleted(archive: Archive) -> None:
    """Erases what deleted articles and photos leave behind in files and indexes."""
    from newsblaster.search.indexing import delete_index  # loads NumPy

    photos.empty_trash(archive)
    deletion.purge_caption_index(archive)
    delete_index(archive)
