"""Rewrites the stories that the editor's labels or a withdrawal have outdated, between runs."""

from datetime import UTC, datetime

from filelock import FileLock, Timeout

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.stages.classify import classify_queued
from newsblaster.stages.clock import check_clock
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.publish import compose_editions, publish_site
from newsblaster.stages.summarize import summarize_stories
from newsblaster.store import regrouping, stories, withdrawals
from newsblaster.store.archive import Archive
from pipeline.progress import silent


def stages_lock(config: Config) -> FileLock:
    """Returns the lock that a run and a refresh share. A run waits for it, as a refresh is short."""
    return FileLock(config.data / "stages.lock")


def refresh_stories(config: Config, archive: Archive) -> bool:
    """Returns whether the stories are now up to date, which they cannot be while a run is at work."""
    if not stories.get_ids_needing_rebuild(archive):
        return True
    try:
        held = stages_lock(config).acquire(blocking=False)
    except Timeout:
        return False
    with held:
        context = RunContext(config, archive, datetime.now(UTC), silent, RunStats())
        check_clock(context)
        with regrouping.lock(archive):
            summarize_stories(context)
        classify_queued(context, "story")
        compose_editions(context)
    return True


def publish_withdrawals(context: RunContext) -> None:
    """Takes what a poll has withdrawn off the site, with no model. Its new articles are in no story yet."""
    if withdrawals.has_outdated_story(context.archive):
        with regrouping.lock(context.archive):
            summarize_stories(context)
        if (context.config.output / paths.FRONT).exists():
            publish_site(context)
