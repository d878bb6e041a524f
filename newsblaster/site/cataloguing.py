"""Brings the ledger's catalogue up to date with the photos that have changed."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.listings import category_listings, recut
from newsblaster.site.pictures import picture_of
from newsblaster.site.press import Press
from newsblaster.site.verdicts import photo_verdicts, verdict
from newsblaster.store import keywords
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
        else:
            catalogue.forget_likeness(ledger, photo)
        for tile in filter(None, (old, new)):
            for listing, place in tile.places.items():
                touched[listing].append(place)

    pages = {(listing, cut) for listing, places in touched.items() for cut in recut(ledger, listing, places)}
    if not touched and not everything:
        return Recatalogued(looks, set())
    counted = (*category_listings(press.config.tasks), *filter(paths.keyword_of, touched))
    return Recatalogued(looks, _units(pages.union((listing, paths.NEWEST) for listing in counted)))


def _units(pages: set[tuple[str, str]]) -> set[Unit]:
    units = {Unit("photo index"), Unit("keyword index")}
    for listing, cut in pages:
        if paths.keyword_of(listing):
            units.add(Unit("keyword", f"{listing} {cut}"))
        else:
            units |= {Unit("grid", f"{listing} {cut}"), Unit("listing", listing)}
    return units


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
    place = f"{picture.date}-{first_seen:%H%M%S}-{photo_id}"
    ranks = {
        paths.keyword(found.word): f"{1000 * found.confidence:04.0f}-{place}"
        for found in keywords.of(archive, photo_id)
    }
    return Tile(place, list(picture), sorted(listings), ranks)
