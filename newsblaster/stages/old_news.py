"""Keeps old articles out of today's edition, by giving them the editions of their own dates."""

from datetime import datetime, timedelta

from newsblaster.stages.context import RunContext
from newsblaster.store import articles, editions
from newsblaster.store.window import MAX_STORY_AGE

MAX_CATCH_UP = timedelta(days=7)  # how far an edition reaches back when none was published meanwhile


def backdate_old_articles(context: RunContext, edition: str) -> None:
    archive = context.archive
    with archive.transaction():
        for article, dated in articles.get_unsummarized_before(archive, _oldest_news(context, edition)):
            editions.backdate(archive, article, context.config.edition_date(dated), dated)


def _oldest_news(context: RunContext, edition: str) -> datetime:
    now = context.now
    first, previous = editions.get_closing_span(context.archive, edition)
    newest = editions.get_newest_news_time(context.archive) or now
    if newest < (first or now) - MAX_STORY_AGE:  # an archive that has only ever had old news shows its newest
        return newest - MAX_CATCH_UP
    return max(now - MAX_CATCH_UP, min(now - MAX_STORY_AGE, previous or now))
