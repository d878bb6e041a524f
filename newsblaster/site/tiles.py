"""Brings the ledger's catalogue up to date with the photos that have changed."""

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
    looks: set[str]  # the photos that came, went, or look different wherever they are shown
    grids: set[BuildTarget]


def update_tiles(context: RenderContext, changed: Collection[str], everything: bool) -> TileChanges:
    manifest, looks = context.manifest, set()
    touched: defaultdict[str, list[str]] = defaultdict(list)
    for photo in changed:
        old, new = photo_tiles.get(manifest, photo), _tile(context, photo)
        if old == new and not everything:
            continue
        if everything or not (old and new and old.picture == new.picture):
            looks.add(photo)
        if old:
            photo_tiles.remove(manifest, photo, old)
        if new:
            photo_tiles.add(manifest, photo, new)
        else:
            similar_photos.delete(manifest, photo)
        for tile in filter(None, (old, new)):
            for listing, place in tile.places.items():
                touched[listing].append(place)

    pages = {
        (listing, cut) for listing, places in touched.items() for cut in repaginate(manifest, listing, places)
    }
    if not touched and not everything:
        return TileChanges(looks, set())
    counted = (*category_listings(context.config.tasks), *filter(paths.keyword_of, touched))
    return TileChanges(looks, _units(pages.union((listing, paths.NEWEST) for listing in counted)))


def _units(pages: set[tuple[str, str]]) -> set[BuildTarget]:
    units = {BuildTarget("photo index"), BuildTarget("keyword index")}
    for listing, cut in pages:
        if paths.keyword_of(listing):
            units.add(BuildTarget("keyword", f"{listing} {cut}"))
        else:
            units |= {BuildTarget("grid", f"{listing} {cut}"), BuildTarget("listing", listing)}
    return units


def _tile(context: RenderContext, photo_id: str) -> Tile | None:
    archive, tasks = context.archive, context.config.tasks
    photo = photos.get_publishable(archive, photo_id)
    if not photo or not (appearances := photo_appearances.get_by_photo(archive, photo_id)):
        return None
    if not all(archive.thumbnail(photo.file, size).exists() for size in ("small", "large")):
        return None
    first_seen = context.local(appearances[0].dated)
    picture = build_display_photo(photo, appearances, first_seen.date().isoformat())
    sections = [
        display_label(tasks["section"], effective_labels.get_by_task(archive, s))
        for s in {a.story for a in appearances}
    ]
    verdicts = photo_display_labels(
        tasks, effective_labels.get_by_task(archive, photo_id), {found.label for found in sections}
    )
    listings = {
        paths.ALL_PHOTOS,
        f"{paths.BY_MONTH}/{picture.date[:7]}",
        *(f"{paths.BY_OUTLET}/{paths.slug(appearance.outlet)}" for appearance in appearances),
        *(found.listing for found in (*sections, *verdicts)),
    }
    place = f"{picture.date}-{first_seen:%H%M%S}-{photo_id}"
    ranks = {
        paths.keyword(found.word): f"{1000 * found.confidence:04.0f}-{place}"
        for found in keywords.get_effective(archive, photo_id)
    }
    return Tile(place, list(picture), sorted(listings), ranks)
