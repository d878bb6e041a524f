"""Works out which build targets a set of changes makes dirty, and marks them in the manifest."""

from dataclasses import replace
from itertools import zip_longest

from newsblaster.site import paths, search
from newsblaster.site.cards import build_card
from newsblaster.site.context import RenderContext
from newsblaster.site.coverage import update_coverage
from newsblaster.site.similar import update_similar_photos
from newsblaster.site.tiles import update_tiles
from newsblaster.store import editions, photo_appearances, stories, window
from newsblaster.store.changes import Changes, count_all
from newsblaster.store.manifest import coverage, photo_tiles
from newsblaster.store.manifest.database import BuildTarget
from newsblaster.store.photo_appearances import get_photo_ids


def mark_dirty_targets(context: RenderContext, changes: Changes | None) -> None:
    """Marks the targets that `changes` affect, or every target if `changes` is None.

    The archive says which pages should show an item now. The manifest's dependencies say which pages showed
    it before.
    """
    archive, manifest, everything = context.archive, context.manifest, changes is None
    with manifest.transaction():
        if changes is None:
            changes = _all_as_changed(context)
            manifest.mark_all_dirty()
            manifest.mark_dirty([BuildTarget("static assets"), BuildTarget("name index")])
        elif manifest.window() != context.window:
            changes = _with_window_moved(context, changes)
        manifest.start_build(count_all(archive), context.window)

        changed_stories = changes.stories.union(stories.get_related_ids(archive, changes.stories))
        gone = [story for story in changes.stories if not context.has_story_page(story)]
        manifest.mark_dependents_dirty([*gone, *changes.editions, *map(paths.story, changed_stories)])
        manifest.mark_dirty(
            BuildTarget("photo", photo)
            for photo in (*changes.photos, *get_photo_ids(archive, changed_stories))
        )

        changed_photos = {target.key for target in manifest.get_dirty_targets() if target.kind == "photo"}
        changed_displays, grids = update_tiles(context, changed_photos, everything)
        update_similar_photos(context, changed_displays)
        manifest.mark_dirty(grids)
        manifest.mark_dependents_dirty(changed_displays)

        changed_stories.update(photo_appearances.get_story_ids(archive, changed_displays))
        manifest.mark_dirty(BuildTarget("story", str(story)) for story in changed_stories)
        update_coverage(context, changed_stories, changed_displays)
        _mark_dirty_editions(context, changes.editions, changed_stories)

        content_removed = search.update_entries(context, changes.stories, changed_photos, everything)
        if content_removed or changes.editions:  # so that an editor's label does not wait for the index
            manifest.mark_dirty(search.take_stale_targets(context))


def _all_as_changed(context: RenderContext) -> Changes:
    """Returns what is to be published and what has been. A story brings along its photos and redirects."""
    archive, manifest = context.archive, context.manifest
    every_story = window.get_story_ids(archive, context.window).union(coverage.get_story_ids(manifest))
    return Changes(every_story, set(photo_tiles.get_all_ids(manifest)), set(context.editions), through=0)


def _with_window_moved(context: RenderContext, changes: Changes) -> Changes:
    """Counts as changed the stories and editions that have left the site's latest days, or come back."""
    old, new = context.manifest.window(), context.window
    first, end = sorted([old.first_day, new.first_day])
    return replace(
        changes,
        stories=changes.stories | window.get_affected_story_ids(context.archive, old, new),
        editions=changes.editions.union(date for date in context.all_editions if first <= date < end),
    )


def _mark_dirty_editions(context: RenderContext, composed: set[str], changed_stories: set[int]) -> None:
    """Marks the newly composed editions dirty, and each one whose cards or next edition have changed."""
    listed = set(editions.get_containing(context.archive, changed_stories))
    for date in composed:
        # A past edition that has pages gains no story, so its other cards are as they were recorded.
        if date in context.editions[-2:] or not context.manifest.get_files(BuildTarget("edition", date)):
            listed.update((date, story) for story in editions.get_story_ids(context.archive, date))
    for date in composed.difference(context.editions):
        context.manifest.forget_digests(paths.edition(date))
    altered = {
        date
        for date, story in listed
        if date >= context.window.first_day
        and context.manifest.has_changed(f"{paths.edition(date)}{story}", build_card(context, story, date))
    }
    altered.update(
        date
        for date, following in zip_longest(context.editions, context.editions[1:])
        if context.manifest.has_changed(f"{paths.edition(date)}next", following)
    )
    context.manifest.mark_dirty(BuildTarget("edition", date) for date in composed | altered)
    if composed or altered:
        context.manifest.mark_dirty([BuildTarget("index pages")])
    if context.editions[-1] in composed | altered:
        context.manifest.mark_dirty([BuildTarget("front page")])
