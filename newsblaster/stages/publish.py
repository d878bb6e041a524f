"""Ranks the stories of each open edition, and writes the site."""

from datetime import timedelta

from newsblaster.site import publish
from newsblaster.stages.context import RunContext
from newsblaster.store import editions

MAX_STORY_AGE = timedelta(hours=48)


def compose_editions(context: RunContext) -> None:
    if not (uncomposed := editions.get_uncomposed(context.archive)):
        return
    from pipeline.stories.ranking import importance  # its package loads NumPy

    for date, closed in uncomposed:
        candidates = editions.get_candidates(context.archive, date, closed - MAX_STORY_AGE)
        scores = {found.story: importance(found.outlets, found.dates, closed) for found in candidates}
        editions.compose(context.archive, date, sorted(scores, key=scores.__getitem__, reverse=True))


def publish_site(context: RunContext) -> None:
    compose_editions(context)
    if editions.get_latest_date(context.archive):
        context.stats.pages = publish(context.config, context.archive, context.progress)
