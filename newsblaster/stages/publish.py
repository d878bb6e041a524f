"""Ranks the stories of each open edition, and writes the site."""

from datetime import datetime

from newsblaster.site import publish
from newsblaster.stages.context import RunContext
from newsblaster.store import disk, editions, genres
from newsblaster.store.editions import CandidateArticle
from newsblaster.store.window import MAX_STORY_AGE


def rank_stories(context: RunContext, date: str, closed: datetime) -> list[int]:
    from pipeline.stories.ranking import RankedArticle, RankedStory, rank  # loads NumPy

    weights = {source.url: source.weight for source in context.config.sources}

    def to_ranked(article: CandidateArticle) -> RankedArticle:
        return RankedArticle(
            article.opening,
            article.outlet,
            datetime.fromisoformat(article.dated),
            article.language,
            article.listing_position,
            weights.get(article.source, 1),
            is_new=not article.was_listed,
            is_opinion=article.genre == genres.OPINION,
        )

    candidates = editions.get_candidates(context.archive, date, closed - MAX_STORY_AGE)
    ranked = [
        RankedStory(list(map(to_ranked, found.articles)), found.outlets, found.section)
        for found in candidates
    ]
    return [candidates[index].story for index in rank(ranked, closed)]


def compose_editions(context: RunContext) -> None:
    for date, closed in editions.get_uncomposed(context.archive):
        editions.compose(context.archive, date, rank_stories(context, date, closed))


def publish_site(context: RunContext) -> None:
    if not context.is_paused():
        compose_editions(context)
    if latest := editions.get_latest_date(context.archive):
        editions.record_sections(context.archive, latest)
        context.stats.pages = publish(context.config, context.archive, context.progress)
        disk.record_thumbnail_sizes(context.archive)
