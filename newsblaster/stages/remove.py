"""Removes articles from the archive, at the user's request or to keep to its limits."""

from collections.abc import Collection, Sequence
from functools import partial

from newsblaster.batching import in_batches, map_in_processes
from newsblaster.config import Config
from newsblaster.stages.context import RunContext
from newsblaster.stages.summarize import summarize_stories
from newsblaster.stages.versions import rebuild_versions
from newsblaster.store import articles, deletion, editions, photos, story_versions
from newsblaster.store.archive import Archive, open_archive
from newsblaster.store.story_versions import NewStoryVersion, VersionKey
from pipeline.progress import silent

BATCH_SIZE = 1000  # stories


def remove_articles(context: RunContext, ids: Collection[int], reason: str = deletion.REMOVED) -> None:
    """Removes articles in batches. Summaries are rebuilt before each transaction, to keep it short."""
    summarize_stories(context)  # or a story that a stopped run did not summarize would miss its edition
    archive, by_story = context.archive, list(deletion.group_by_story(context.archive, ids).items())
    batches = partial(in_batches, by_story, BATCH_SIZE, "Removing articles")
    results = map_in_processes(_rebuild_stories, [(context.config, batch) for batch in batches(silent)])
    for batch, rebuilt in zip(batches(context.progress), results, strict=True):
        with archive.transaction():
            deletion.delete_articles(archive, [article for _, found in batch for article in found], reason)
            for story, versions in rebuilt.items():
                story_versions.replace_all(archive, story, versions)
            deletion.delete_empty_editions(archive)


def _rebuild_stories(
    config: Config, removed: Sequence[tuple[int | None, list[int]]]
) -> dict[int, dict[VersionKey, NewStoryVersion]]:
    """Returns the versions of each story that keeps an article, given the articles that each story loses."""
    with open_archive(config.data) as archive:
        latest = editions.get_latest_date(archive)
        return {
            story: rebuild_versions(archive, story, remaining, latest, config.site.language)
            for story, lost in removed
            if story
            and latest
            and (remaining := [a for a in articles.get_by_story(archive, story) if a.id not in lost])
        }


def purge_deleted(archive: Archive) -> None:
    """Erases what deleted articles and photos leave behind in files and indexes."""
    from newsblaster.search.indexing import delete_index  # loads NumPy

    photos.empty_trash(archive)
    deletion.purge_caption_index(archive)
    delete_index(archive)
