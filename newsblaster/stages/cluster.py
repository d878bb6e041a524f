"""Assigns new articles to stories."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from newsblaster.stages.context import RunContext
from newsblaster.store import articles, photos, stories
from newsblaster.store.articles import StoredArticle

if TYPE_CHECKING:
    from pipeline.stories import StoryArticle


def to_story_articles(articles: Sequence[StoredArticle]) -> list["StoryArticle"]:
    from pipeline.stories import StoryArticle

    return [
        StoryArticle(a.title, a.text, a.dated, a.outlet, a.language, a.photos, a.story, a.max_snippet)
        for a in articles
    ]


def cluster_articles(context: RunContext) -> None:
    archive = context.archive
    if not (unclustered := articles.get_unclustered(archive)):
        return
    from pipeline.stories import LIVE_PERIOD, cluster

    # A feed's stray old article must not load every story published since.
    newest = unclustered[-1].dated
    oldest = max(unclustered[0].dated, newest - LIVE_PERIOD)
    clustered = articles.get_in_stories_between(archive, oldest - LIVE_PERIOD, newest + LIVE_PERIOD)
    clustering = cluster(
        to_story_articles([*unclustered, *clustered]),
        context.encoders,
        stories.get_next_id(archive),
        context.progress,
    )
    with archive.transaction():
        stories.assign_articles(
            archive,
            {article.id: story for article, story in zip(unclustered, clustering.stories, strict=False)},
        )
        for retired, survivor in clustering.merged.items():
            stories.merge(archive, retired, survivor)
        for story, earlier in clustering.follows.items():
            stories.set_predecessor(archive, story, earlier)
        if placeholders := photos.mark_placeholders(archive, context.now):
            context.stats.skipped["photos: a placeholder that one outlet repeats"] += placeholders
