"""Ranks the stories of each open edition, and writes the site."""

from datetime import datetime, timedelta

from newsblaster.site import publish
from newsblaster.stages.context import RunContext
from newsblaster.store import editions
from newsblaster.store.archive import Archive

MAX_STORY_AGE = timedelta(hours=48)


def rank_stories(archive: Archive, date: str, closed: datetime) -> list[int]:
    from pipeline.stories.ranking import importance  # its package loads NumPy

    candidates = editions.get_candidates(archive, date, closed - MAX_STORY_AGE)
    scores = {found.story: importance(found.outlets, found.dates, closed) for found in candidates}
    return sorted(scores, key=scores.__getitem__, reverse=True)


def compose_editions(context: RunContext) -> None:
    for date, closed in editions.get_uncomposed(context.archive):
        editions.compose(context.archive, date, rank_stories(context.archive, date, closed))


def publish_site(context: RunContext) -> None:
    compose_editions(context)
    if editions.get_latest_date(context.archive):
        context.stats.pages = publish(context.config, context.archive, context.progress)
