"""Writes a new version, with a headline and a summary, of each story whose articles changed."""

from collections.abc import Sequence

from newsblaster.batching import in_batches
from newsblaster.stages.context import RunContext
from newsblaster.stages.old_news import backdate_old_articles
from newsblaster.stages.versions import build_version, rebuild_versions
from newsblaster.store import articles, editions, stories, story_versions
from newsblaster.store.archive import Archive
from newsblaster.store.story_versions import NewStoryVersion

BATCH_SIZE = 100


def summarize_stories(context: RunContext) -> None:
    archive, language = context.archive, context.config.site.language
    today = max(context.config.edition_date(context.now), editions.get_latest_date(archive) or "")
    backdate_old_articles(context, today)
    ids = stories.get_ids_needing_summary(archive)
    edition = _open_edition(context, ids, today)
    for batch in in_batches(ids, BATCH_SIZE, "Summarizing stories", context.progress):
        versions = [_build_next_version(archive, story, edition, language) for story in batch]
        with archive.transaction():
            for date, version in versions:
                story_versions.save_summary(archive, date, version)
            editions.recompose_latest(archive)
        context.stats.stories += len(batch)
    _rebuild_stories(context, today)


def _open_edition(context: RunContext, ids: Sequence[int], today: str) -> str:
    """Returns the edition for the stories' new articles. Promotions and filler alone start no new one."""
    archive = context.archive
    if (latest := editions.get_latest_date(archive)) and not editions.has_unsummarized_news(archive, ids):
        return latest
    if any(articles.has_unsummarized(archive, story) for story in ids):
        editions.reopen(archive, today, context.now)
    return today


def _build_next_version(
    archive: Archive, story: int, today: str, language: str
) -> tuple[str, NewStoryVersion]:
    """Returns an edition and the story's version for it. Only a new article starts a new edition."""
    found = articles.get_by_story(archive, story)
    edition = max([editions.get_latest_date(archive) or "", *(a.edition or today for a in found)])
    earlier_sentences = story_versions.get_earlier_sentences(archive, story, edition)
    return edition, build_version(story, edition, found, earlier_sentences, language)


def _rebuild_stories(context: RunContext, today: str) -> None:
    """Writes versions anew for the stories whose articles changed, so that none quotes a former text."""
    archive, language = context.archive, context.config.site.language
    ids = stories.get_ids_needing_rebuild(archive)
    for batch in in_batches(ids, BATCH_SIZE, "Revising stories", context.progress):
        rebuilt = {
            s: rebuild_versions(archive, s, articles.get_by_story(archive, s), today, language) for s in batch
        }
        with archive.transaction():
            if any(articles.has_unsummarized(archive, story) for story in batch):
                editions.reopen(archive, today, context.now)
            for story, versions in rebuilt.items():
                story_versions.replace_all(archive, story, versions)
            editions.recompose_latest(archive)
        context.stats.stories += len(batch)
