"""Updates the manifest's tiles for the photos that have changed, and finds the grid pages affected."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.context import RenderContext
from newsblaster.site.display_labels import display_label, photo_display_labels
from newsblaster.site.display_photos import build_display_photo
from newsblaster.site.pagination import category_listings, repaginate
from newsblaster.store import effective_labels, keywords, photo_appearances, photos
from newsblaster.store.manifest import photo_tiles, similar_photos
from newsblaster.store.manifest.database import BuildTarget
from newsblaster.store.manifest.photo_tiles import Tile


class TileChanges(NamedTuple):
    changed_displays: set[str]  # the photos that were added, removed or changed in how they are displayed
    grids: set[BuildTarget]


def update_tiles(context: RenderContext, changed: Collection[str], everything: bool) -> TileChanges:
    manifest, changed_displays = context.manifest, set()
    touched: defaultdict[str, list[str]] = defaultdict(list)
    for photo in changed:
        old, new = photo_tiles.get(manifest, photo), _build_tile(context, photo)
        if old == new and not everything:
            continue
        if everything or not (old and new and old.display_photo == new.display_photo):
            changed_displays.add(photo)
        if old:
            photo_tiles.remove(manifest, photo, old)
        if new:
            photo_tiles.add(manifest, photo, new)
        else:
            similar_photos.delete(manifest, photo)
        for tile in filter(None, (old, new)):
            for listing, sort_key in tile.sort_keys.items():
                touched[listing].append(sort_key)

    pages = {
        (listing, boundary)
        for listing, sort_keys in touched.items()
        for boundary in repaginate(manifest, listing, sort_keys)
    }
    if not touched and not everything:
        return TileChanges(changed_displays, set())
    counted = (*category_listings(context.config.tasks), *filter(paths.keyword_of, touched))
    return TileChanges(
        changed_displays, _grid_targets(pages.union((listing, paths.NEWEST) for listing in counted))
    )


def _grid_targets(pages: set[tuple[str, str]]) -> set[BuildTarget]:
    targets = {BuildTarget("photo index"), BuildTarget("keyword index")}
    for listing, boundary in pages:
        if paths.keyword_of(listing):
            targets.add(BuildTarget("keyword", f"{listing} {boundary}"))
        else:
            targets |= {BuildTarget("grid", f"{listing} {boundary}"), BuildTarget("page list", listing)}
    return targets


def _build_tile(context: RenderContext, photo_id: str) -> Tile | None:
    archive, tasks = context.archive, context.config.tasks
    photo = photos.get_publishable(archive, photo_id)
    if not photo or not (appearances := photo_appearances.get_by_photo(archive, photo_id)):
        return None
    if not all(archive.thumbnail(photo.file, size).exists() for size in ("small", "large")):
        return None
    first_seen = context.to_local_time(appearances[0].dated)
    display_photo = build_display_photo(photo, appearances, first_seen.date().isoformat())
    sections = [
        display_label(tasks["section"], effective_labels.get_by_task(archive, s))
        for s in {a.story for a in appearances}
    ]
    display_labels = photo_display_labels(
        tasks, effective_labels.get_by_task(archive, photo_id), {found.label for found in sections}
    )
    listings = {
        paths.ALL_PHOTOS,
        f"{paths.BY_MONTH}/{display_photo.date[:7]}",
        *(f"{paths.BY_OUTLET}/{paths.slug(appearance.outlet)}" for appearance in appearances),
        *(found.listing for found in (*sections, *display_labels)),
    }
    sort_key = f"{display_photo.date}-{first_seen:%H%M%S}-{photo_id}"
    keyword_sort_keys = {
        paths.keyword(found.word): f"{1000 * found.confidence:04.0f}-{sort_key}"
        for found in keywords.get_effective(archive, photo_id)
    }
    return Tile(sort_key, list(display_photo), sorted(listings), keyword_sort_keys)
