"""Updates the manifest's tiles for the photos that have changed, and finds the grid pages affected."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.context import RenderContext
from newsblaster.site.display_labels import display_label, photo_display_labels
from newsblaster.site.display_photos import attribution_of, best_by_outlet, build_display_photo
from newsblaster.site.name_listings import get_photos_if_few
from newsblaster.site.pagination import category_listings, repaginate
from newsblaster.site.subjects import list_subjects
from newsblaster.store import effective_labels, names, photo_appearances, photos, shown_keywords
from newsblaster.store.manifest import photo_tiles, similar_photos
from newsblaster.store.manifest.database import BuildTarget
from newsblaster.store.manifest.photo_tiles import OutletUse, Tile
from newsblaster.store.photo_appearances import Appearance


class TileChanges(NamedTuple):
    changed_displays: set[str]  # the photos that were added, removed or changed in how they are displayed
    targets: set[BuildTarget]  # the grids, and the photo pages that gain or lose a link to one


def update_tiles(context: RenderContext, changed: Collection[str], everything: bool) -> TileChanges:
    manifest, changed_displays = context.manifest, set()
    touched: defaultdict[str, list[str]] = defaultdict(list)
    few_before: dict[str, list[str] | None] = {}
    for photo in changed:
        old, new = photo_tiles.get(manifest, photo), build_tile(context, photo)
        if (old == new and not everything) or (context.is_paused and not old):
            continue
        if (
            old
            and new
            and (old.display_photo, old.names) == (new.display_photo, new.names)
            and not everything
        ):
            # A keyword's pages show no labels, so they stay as they are unless the photo moves in them.
            unaffected = old.keyword_sort_keys.items() & new.keyword_sort_keys.items()
        else:
            changed_displays.add(photo)
            unaffected = set()
        for listing in {name for tile in (old, new) if tile for name in tile.names} - few_before.keys():
            few_before[listing] = get_photos_if_few(manifest, listing)
        if old:
            photo_tiles.remove(manifest, photo, old)
        if new:
            photo_tiles.add(manifest, photo, new)
        else:
            similar_photos.delete(manifest, photo)
        for tile in filter(None, (old, new)):
            for listing, sort_key in tile.sort_keys.items() - unaffected:
                touched[listing].append(sort_key)

    pages = {
        (listing, boundary)
        for listing, sort_keys in touched.items()
        for boundary in repaginate(manifest, listing, sort_keys)
    }
    if not touched and not everything:
        return TileChanges(changed_displays, set())
    counted = (*category_listings(context.config.tasks), *filter(paths.keyword_of, touched))
    grids = _grid_targets(pages.union((listing, paths.NEWEST) for listing in counted))
    return TileChanges(changed_displays, grids | _relinked_photos(context, few_before))


def _relinked_photos(context: RenderContext, few_before: dict[str, list[str] | None]) -> set[BuildTarget]:
    """Returns the photos with a name that has just gained or lost its grid."""
    return {
        BuildTarget("photo", photo)
        for listing, before in few_before.items()
        if ((after := get_photos_if_few(context.manifest, listing)) is None) != (before is None)
        for photo in before or after or ()
    }


def _grid_targets(pages: set[tuple[str, str]]) -> set[BuildTarget]:
    targets = {BuildTarget("photo index"), BuildTarget("keyword index")}
    for listing, boundary in pages:
        if paths.keyword_of(listing):
            targets.add(BuildTarget("keyword", f"{listing} {boundary}"))
        else:
            targets |= {BuildTarget("grid", f"{listing} {boundary}"), BuildTarget("page list", listing)}
    return targets


def build_tile(context: RenderContext, photo_id: str) -> Tile | None:
    archive, tasks = context.archive, context.config.tasks
    photo = photos.get_publishable(archive, photo_id)
    if not photo or not (appearances := photo_appearances.get_by_photo(archive, photo_id)):
        return None
    if not any(context.admits_story(appearance.story) for appearance in appearances):
        return None
    if not all(archive.thumbnail(photo.file, size).exists() for size in ("small", "large")):
        return None
    first_seen = context.to_local_time(appearances[0].dated)
    day, named = first_seen.date().isoformat(), names.get_effective(archive, photo_id)
    display_photo = build_display_photo(photo, appearances, day, list_subjects(named))
    sections = [
        display_label(tasks["section"], effective_labels.get_by_task(archive, s))
        for s in {a.story for a in appearances}
    ]
    display_labels = photo_display_labels(
        tasks, effective_labels.get_by_task(archive, photo_id), {found.label for found in sections}
    )
    outlet_uses = _build_outlet_uses(context, appearances)
    spellings = {
        paths.name_listing(found.kind, found.key): found.name
        for found in named
        if found.kind in paths.NAME_GROUPS
    }
    listings = {
        paths.ALL_PHOTOS,
        *(f"{paths.BY_MONTH}/{day[:7]}" for use in outlet_uses.values() for day in use.days),
        *outlet_uses,
        *spellings,
        *(found.listing for found in (*sections, *display_labels)),
    }
    sort_key = f"{display_photo.date}-{first_seen:%H%M%S}-{photo_id}"
    keyword_sort_keys = {
        paths.keyword(found.word): f"{1000 * found.confidence:04.0f}-{sort_key}"
        for found in shown_keywords.get_by_photo(archive, photo_id)
    }
    return Tile(sort_key, list(display_photo), sorted(listings), keyword_sort_keys, outlet_uses, spellings)


def _build_outlet_uses(context: RenderContext, appearances: list[Appearance]) -> dict[str, OutletUse]:
    by_listing: defaultdict[str, list[Appearance]] = defaultdict(list)
    for appearance in appearances:
        by_listing[f"{paths.BY_OUTLET}/{paths.slug(appearance.outlet)}"].append(appearance)
    return {
        listing: OutletUse(
            sorted({context.to_local_time(appearance.dated).date().isoformat() for appearance in own}),
            list(attribution_of(best_by_outlet(own)[0])),
        )
        for listing, own in by_listing.items()
    }
