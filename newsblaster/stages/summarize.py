"""Writes a new version, with a headline and a summary, of each story whose articles changed."""

from collections.abc import Sequence

from newsblaster.batching import in_batches
from newsblaster.stages.cluster import to_story_articles
from newsblaster.stages.context import RunContext
from newsblaster.stages.old_news import backdate_old_articles
from newsblaster.store import articles, editions, stories, story_versions
from newsblaster.store.articles import StoredArticle
from newsblaster.store.story_versions import Citation, NewStoryVersion

BATCH_SIZE = 100
MAX_WHATS_NEW_WORDS = 50


def summarize_stories(context: RunContext) -> None:
    archive = context.archive
    edition = max(context.config.edition_date(context.now), editions.get_latest_date(archive) or "")
    backdate_old_articles(context, edition)
    for batch in in_batches(
        stories.get_ids_needing_summary(archive), BATCH_SIZE, "Summarizing stories", context.progress
    ):
        versions = [
            _build_version(
                story,
                edition,
                articles.get_by_story(archive, story),
                story_versions.get_earlier_sentences(archive, story, edition),
            )
            for story in batch
        ]
        with archive.transaction():
            editions.reopen(archive, edition, context.now)
            for version in versions:
                story_versions.save_summary(archive, edition, version)
        context.stats.stories += len(batch)
    _rebuild_stories(context, edition)


def _rebuild_stories(context: RunContext, edition: str) -> None:
    """Writes all versions anew for the stories whose articles changed, so that none quotes a former text."""
    archive = context.archive
    ids = stories.get_ids_needing_rebuild(archive)
    for batch in in_batches(ids, BATCH_SIZE, "Revising stories", context.progress):
        story_articles = {story: articles.get_by_story(archive, story) for story in batch}
        rebuilt = {story: rebuild_versions(story, found, edition) for story, found in story_articles.items()}
        with archive.transaction():
            if any(article.edition is None for found in story_articles.values() for article in found):
                editions.reopen(archive, edition, context.now)
            for story, versions in rebuilt.items():
                story_versions.replace_all(archive, story, versions)
            editions.recompose_latest(archive)
        context.stats.stories += len(batch)


def rebuild_versions(
    story: int, articles: Sequence[StoredArticle], latest: str
) -> dict[str, NewStoryVersion]:
    """Returns a story's versions by edition, as if it had only ever had these articles."""
    versions: dict[str, NewStoryVersion] = {}
    for date in sorted({article.edition or latest for article in articles}):
        covered = [article for article in articles if (article.edition or latest) <= date]
        earlier_sentences = [
            cited["text"] for past in versions.values() for cited in past.summary + past.whats_new
        ]
        versions[date] = _build_version(story, date, covered, earlier_sentences)
    return versions


def _build_version(
    story: int, edition: str, articles: Sequence[StoredArticle], earlier_sentences: Sequence[str]
) -> NewStoryVersion:
    from pipeline.stories import choose_headline, count_independent_outlets, summarize

    story_articles = to_story_articles(articles)
    summary = [
        Citation(text=found.text, article=articles[found.article].id) for found in summarize(story_articles)
    ]
    fresh = [article for article in articles if article.edition in (None, edition)]
    new_sentences = (
        summarize(to_story_articles(fresh), MAX_WHATS_NEW_WORDS, earlier_sentences)
        if earlier_sentences and fresh
        else []
    )
    whats_new = [Citation(text=found.text, article=fresh[found.article].id) for found in new_sentences]
    # "Senate nears vote" must give way to "Senate passes bill", but not to one outlet's sidelight.
    latest = fresh if len(fresh) >= max(1, min(2, len(articles) - len(fresh))) else articles
    return NewStoryVersion(
        story,
        choose_headline(to_story_articles(latest)),
        summary,
        whats_new,
        count_independent_outlets(story_articles),
    )
