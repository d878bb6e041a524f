"""Works out which units a set of changes makes out of date, and notes them in the ledger."""

from newsblaster.site import paths, search
from newsblaster.site.cards import build_card
from newsblaster.site.context import RenderContext
from newsblaster.site.similar import update_similar_photos
from newsblaster.site.tiles import update_tiles
from newsblaster.store import editions, photo_appearances, photos, stories
from newsblaster.store.changes import Changes, count_all
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildTarget
from newsblaster.store.photo_appearances import get_photo_ids


def mark_dirty_targets(context: RenderContext, changes: Changes | None) -> None:
    """With no changes given, everything is out of date.

    The archive tells which pages ought to show an item; the ledger's mentions tell which ones did.
    """
    archive, manifest, everything = context.archive, context.manifest, changes is None
    with manifest.transaction():
        manifest.advance(count_all(archive), anew=everything)
        if changes is None:
            changes = _everything(context)
            manifest.owe_all_written()
            manifest.owe([BuildTarget("fixtures")])

        changed_stories = changes.stories.union(stories.get_related_ids(archive, changes.stories))
        gone = [story for story in changes.stories if not stories.has_own_page(archive, story)]
        manifest.owe_those_mentioning([*gone, *changes.editions])
        manifest.owe(
            BuildTarget("photo", photo)
            for photo in (*changes.photos, *get_photo_ids(archive, changed_stories))
        )

        changed_photos = {unit.key for unit in manifest.due() if unit.kind == "photo"}
        looks, grids = update_tiles(context, changed_photos, everything)
        update_similar_photos(context, looks)
        manifest.owe(grids)
        manifest.owe_those_mentioning(looks)

        changed_stories.update(photo_appearances.get_story_ids(archive, looks))
        manifest.owe(BuildTarget("story", str(story)) for story in changed_stories)
        _plan_editions(context, changes.editions, changed_stories)

        withdrawn = search.update_entries(context, changes.stories, changed_photos, everything)
        if withdrawn or changes.editions:  # so that an editor's label does not wait for the index
            manifest.owe(search.take_stale_targets(context))


def _everything(context: RenderContext) -> Changes:
    every_photo = {*photos.get_all_ids(context.archive), *photo_tiles.get_all_ids(context.manifest)}
    return Changes(set(stories.get_all_ids(context.archive)), every_photo, set(context.editions), through=0)


def _plan_editions(context: RenderContext, composed: set[str], changed_stories: set[int]) -> None:
    """An old edition is rendered again only if one of its cards is no longer the same."""
    listed = set(editions.get_containing(context.archive, changed_stories))
    listed.update(
        (date, story) for date in composed for story in editions.get_story_ids(context.archive, date)
    )
    altered = {
        date
        for date, story in listed
        if context.manifest.has_changed(f"{paths.edition(date)}{story}", build_card(context, story, date))
    }
    context.manifest.owe(BuildTarget("edition", date) for date in composed | altered)
    if composed or altered:
        context.manifest.owe([BuildTarget("contents")])
    if context.editions[-1] in composed | altered:
        context.manifest.owe([BuildTarget("front")])
