"""Uses the time in which a crawl waits for the work that each article and photo needs by itself.

Stories are left for later, as they depend on all the articles.
"""

import logging
from importlib import import_module

from newsblaster.errors import InputError
from newsblaster.stages.annotate import annotate_next
from newsblaster.stages.background_crawl import BackgroundCrawl
from newsblaster.stages.classify import classify_articles, classify_queued
from newsblaster.stages.clock import correct_stored_times
from newsblaster.stages.context import RunContext
from newsblaster.stages.early_editions import EarlyEditions, wants_early_editions
from newsblaster.stages.index import index_words
from newsblaster.stages.names import can_finish_names, find_names
from newsblaster.stages.train import train_models
from newsblaster.store import withdrawals
from pipeline.errors import PipelineError

PAUSE = 3  # seconds in which new items gather
PHOTOS_PER_ROUND = 128

logger = logging.getLogger(__name__)


def crawl_and_work_ahead(context: RunContext) -> None:
    with BackgroundCrawl(context) as crawl:
        try:
            _work_during(context, crawl)
        except (PipelineError, InputError) as error:  # the stage that it belongs to raises it again
            logger.warning("The crawl goes on, and its analysis is left for later. %s", error)
    context.fitters.clear()  # they know only the items that had come when they were made
    correct_stored_times(context)
    context.stats.withdrawn += withdrawals.withdraw_due(context.archive, context.now)


def _work_during(context: RunContext, crawl: BackgroundCrawl) -> None:
    early = EarlyEditions(context) if wants_early_editions(context) else None
    has_backlog = False
    while not crawl.wait(0 if has_backlog else PAUSE):
        if not _has_news(context) or context.is_paused():
            continue
        # The crawl's thread imports this too. Two threads that enter NumPy by different modules can each get
        # a half-imported one, so this thread waits here, or goes first.
        import_module("pipeline.duplicates")
        classify_articles(context)
        if early and not crawl.wait(0):
            early.publish_if_due()
        has_backlog = (not early or early.has_other_models()) and _work_on_photos(context)
    if early and not context.is_paused():
        early.finish()
    if context.is_poll and _has_news(context) and not context.is_paused():
        classify_articles(context)
        while _work_on_photos(context) and not context.is_paused():
            pass


def _has_news(context: RunContext) -> bool:
    return bool(context.stats.articles or context.stats.changed or context.stats.photos)


def _work_on_photos(context: RunContext) -> bool:
    """Does one round, and returns whether photos are still waiting to be annotated."""
    if annotate_next(context, PHOTOS_PER_ROUND) == PHOTOS_PER_ROUND:
        return True
    # A photo's next copy may bring a better caption and repeat this work, so it is for spare time only.
    train_models(context, ["photo"])
    classify_queued(context, "photo")
    if can_finish_names(context):
        find_names(context)
    index_words(context)
    return False
