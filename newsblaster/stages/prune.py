"""Removes the oldest stories, to keep the archive within its limits."""

from collections.abc import Collection
from datetime import timedelta

from newsblaster.stages.context import RunContext
from newsblaster.stages.remove import remove_articles
from newsblaster.store import deletion, disk, photos


def prune_archive(context: RunContext) -> None:
    """Deletes whole stories, oldest first, but none that is new in the latest edition."""
    archive, limits = context.archive, context.config.archive
    photos.empty_trash(archive)
    if limits.keep_days:
        _prune(context, disk.get_prunable_articles(archive, context.now - timedelta(days=limits.keep_days)))
    while limits.max_gigabytes:
        used = disk.get_usage(archive, context.now).total
        excess = 1 - limits.max_gigabytes * disk.GIGABYTE / used
        if excess <= 0 or not (oldest := disk.get_prunable_articles(archive, context.now, share=excess)):
            break
        _prune(context, oldest)


def _prune(context: RunContext, articles: Collection[int]) -> None:
    if articles:
        remove_articles(context, articles, deletion.PRUNED)
        photos.empty_trash(context.archive)
        context.stats.pruned += len(articles)
