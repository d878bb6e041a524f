"""Removes the oldest stories, to keep the archive within its limits."""

import logging
from collections.abc import Collection
from datetime import timedelta

from newsblaster.stages.context import RunContext
from newsblaster.stages.remove import remove_articles
from newsblaster.status import UNREACHABLE_LIMIT_PROBLEM
from newsblaster.store import deletion, disk, photos, pruning, window
from newsblaster.store.manifest.database import open_manifest

logger = logging.getLogger(__name__)


def prune_archive(context: RunContext) -> None:
    """Deletes whole stories, oldest first, but none that is new in the latest edition."""
    archive, limits = context.archive, context.config.archive
    photos.empty_trash(archive)
    if context.stats.clock_doubt:
        return
    if limits.keep_days:
        _prune(
            context, pruning.get_prunable_articles(archive, context.now - timedelta(days=limits.keep_days))
        )
    if limits.max_gigabytes:
        _prune_to_size(context)


def _prune_to_size(context: RunContext) -> None:
    """Prunes in rounds, measuring after each. The site changes only later, so its size is predicted."""
    config, archive, now = context.config, context.archive, context.now
    with open_manifest(archive.folder) as manifest:
        published = manifest.count_targets("story")
    site_per_story = disk.get_usage(config, archive, now).site / published if published else 0
    while True:
        site = site_per_story * len(window.get_story_ids(archive, window.get(archive, config.site.days)))
        excess = pruning.get_excess(config, archive, disk.get_usage(config, archive, now), now, site)
        if not excess.is_reachable:
            logger.warning(UNREACHABLE_LIMIT_PROBLEM)
        if not excess.is_reachable or not excess.share:
            return
        if not (oldest := pruning.get_prunable_articles(archive, now, excess.share)):
            return
        _prune(context, oldest)


def _prune(context: RunContext, articles: Collection[int]) -> None:
    if articles:
        remove_articles(context, articles, deletion.PRUNED)
        photos.empty_trash(context.archive)
        context.stats.pruned += len(articles)
