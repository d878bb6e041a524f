"""Assigns new articles to stories."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from newsblaster.stages.context import RunContext
from newsblaster.store import articles, first_edition, photos, regrouping, stories, withdrawals
from newsblaster.store.archive import Archive
from newsblaster.store.articles import StoredArticle

if TYPE_CHECKING:
    from pipeline.stories import Clustering, StoryArticle

LINK_PERIOD = timedelta(days=180)  # how far back a new story can find the story that it follows
MAX_LINK_CANDIDATES = 1000  # stories


def to_story_articles(articles: Sequence[StoredArticle]) -> list["StoryArticle"]:
    from pipeline.stories import StoryArticle

    return [
        StoryArticle(
            a.title, a.text, a.dated, a.outlet, a.language, a.photos, a.story, a.max_snippet, a.genre
        )
        for a in articles
    ]


def cluster_articles(context: RunContext) -> None:
    archive = context.archive
    context.stats.withdrawn += withdrawals.withdraw_due(archive, context.now)
    if not (unclustered := articles.get_unclustered(archive)):
        return
    from pipeline.stories import LIVE_PERIOD, cluster

    # A feed's stray old article must not load every story published since.
    newest = unclustered[-1].dated
    oldest = max(unclustered[0].dated, newest - LIVE_PERIOD)
    nearby = articles.get_in_stories_between(archive, oldest - LIVE_PERIOD, newest + LIVE_PERIOD)
    former = {article.story for article in unclustered if article.story} - {a.story for a in nearby}
    nearby += [article for story in former for article in articles.get_by_story(archive, story)]
    pending = {article.id for article in unclustered}
    clustered = [article for article in nearby if article.id not in pending]
    first_new = stories.get_next_id(archive)
    batch = [*(replace(article, story=None) for article in unclustered), *clustered]
    apart_from = regrouping.get_apart_from(archive)
    story_articles = [
        replace(converted, apart_from=apart_from.get(article.id, frozenset()))
        for article, converted in zip(batch, to_story_articles(batch), strict=True)
    ]
    clustering = cluster(story_articles, context.encoders, first_new, context.progress)
    follows = _link_to_older(context, unclustered, clustering, first_new, oldest - LIVE_PERIOD)
    clustering = replace(clustering, follows=clustering.follows | follows)
    with archive.transaction():
        _save(archive, unclustered, clustering, first_new, {article.story for article in clustered})
        if context.is_early:
            first_edition.queue_for_clustering(archive, pending)
        if placeholders := photos.mark_placeholders(archive, context.now):
            context.stats.skipped["photos: a placeholder that one outlet repeats"] += placeholders


def _link_to_older(
    context: RunContext,
    unclustered: Sequence[StoredArticle],
    clustering: "Clustering",
    first_new: int,
    before: datetime,
) -> dict[int, int]:
    """Links the new stories that follow no live story to the stories that ended before a time."""
    from pipeline.stories import link_stories

    new = {story for story in clustering.stories if story >= first_new} - clustering.follows.keys()
    older = articles.get_first_of_stories(context.archive, before - LINK_PERIOD, before, MAX_LINK_CANDIDATES)
    pending = {article.id for article in unclustered}
    older = [article for article in older if article.id not in pending]
    if not (new and older):
        return {}
    placed = zip(unclustered, clustering.stories, strict=False)
    unlinked = [replace(article, story=story) for article, story in placed if story in new]
    return link_stories(to_story_articles(older + unlinked), new, context.encoders)


def _save(
    archive: Archive,
    unclustered: Sequence[StoredArticle],
    clustering: "Clustering",
    first_new: int,
    occupied: set[int | None],
) -> None:
    """Stores a clustering. A story whose articles were all clustered again passes on its id and labels."""
    placed = list(zip(unclustered, clustering.stories, strict=False))
    successors: dict[int, int] = {}
    for article, story in placed:
        if article.story and article.story not in occupied:
            successors.setdefault(article.story, story)
    reused = {story: former for former, story in successors.items() if story >= first_new}

    def final(story: int) -> int:
        return reused.get(story, story)

    moved = {article.id: final(story) for article, story in placed if article.story != final(story)}
    stories.keep_articles(archive, (article.id for article in unclustered))
    stories.mark_for_rebuild(archive, (article.story for article in unclustered))
    stories.assign_articles(archive, moved)
    for retired, survivor in (successors | clustering.merged).items():
        if retired != final(survivor):
            stories.merge(archive, retired, final(survivor))
    first_edition.clear_predecessors(archive, reused.values())
    for story, earlier in clustering.follows.items():
        stories.set_predecessor(archive, final(story), final(earlier))
