"""Brings the ledger's catalogue up to date with the photos that have changed."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.listings import category_listings, recut
from newsblaster.site.pictures import picture_of
from newsblaster.site.press import Press
from newsblaster.site.verdicts import photo_verdicts, verdict
from newsblaster.store.reading import catalogue, photos, stories
from newsblaster.store.reading.catalogue import Tile
from newsblaster.store.reading.ledger import Unit


class Recatalogued(NamedTuple):
    looks: set[str]  # the photos that came, went, or look different wherever they are shown
    grids: set[Unit]


def recatalogue(press: Press, changed: Collection[str], everything: bool) -> Recatalogued:
    ledger, looks = press.ledger, set()
    touched: defaultdict[str, list[str]] = defaultdict(list)
    for photo in changed:
        old, new = catalogue.tile(ledger, photo), _tile(press, photo)
        if old == new and not everything:
            continue
        if everything or not (old and new and old.picture == new.picture):
            looks.add(photo)
        if old:
            catalogue.remove(ledger, photo, old)
        if new:
            catalogue.add(ledger, photo, new)
        for tile in filter(None, (old, new)):
            for listing in tile.listings:
                touched[listing].append(tile.place)

    pages = {(listing, cut) for listing, places in touched.items() for cut in recut(ledger, listing, places)}
    if not touched and not everything:
        return Recatalogued(looks, set())
    pages |= {(listing, paths.NEWEST) for listing in category_listings(press.config.tasks)}  # for the counts
    grids = {Unit("grid", f"{listing} {cut}") for listing, cut in pages}
    return Recatalogued(
        looks, {*grids, *(Unit("listing", listing) for listing, _ in pages), Unit("photo index")}
    )


def _tile(press: Press, photo_id: str) -> Tile | None:
    archive, tasks = press.archive, press.config.tasks
    photo = photos.shown(archive, photo_id)
    if not photo or not (appearances := photos.appearances_of(archive, photo_id)):
        return None
    if not all(archive.thumbnail(photo.file, size).exists() for size in ("small", "large")):
        return None
    first_seen = press.local(appearances[0].dated)
    picture = picture_of(photo, appearances, first_seen.date().isoformat())
    sections = [
        verdict(tasks["section"], stories.filings(archive, s)) for s in {a.story for a in appearances}
    ]
    verdicts = photo_verdicts(tasks, stories.filings(archive, photo_id), {found.label for found in sections})
    listings = {
        paths.ALL_PHOTOS,
        f"{paths.BY_MONTH}/{picture.date[:7]}",
        *(f"{paths.BY_OUTLET}/{paths.slug(appearance.outlet)}" for appearance in appearances),
        *(found.listing for found in (*sections, *verdicts)),
    }
    return Tile(f"{picture.date}-{first_seen:%H%M%S}-{photo_id}", list(picture), sorted(listings))
