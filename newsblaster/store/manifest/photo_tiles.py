"""The published photos, the listings that each is in, and the page boundaries of each listing.

A sort key is text that orders a listing by date or, in a keyword's listing, by confidence.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from newsblaster.store.manifest.database import BuildManifest

TILE_COLUMNS = "tiles.sort_key, display_photo, listings, keyword_sort_keys, outlet_uses, names"
IN_RANGE = "listing = ? AND listed.sort_key > ? AND listed.sort_key <= ?"


class OutletUse(NamedTuple):
    """How and when one outlet ran a photo."""

    days: list[str]
    attribution: list[str]  # the last fields of the site's `DisplayPhoto`


class Tile(NamedTuple):
    sort_key: str
    display_photo: list[Any]  # the fields of the site's `DisplayPhoto`
    listings: list[str]
    keyword_sort_keys: dict[str, str]  # by keyword listing
    outlet_uses: dict[str, OutletUse]  # by outlet listing
    names: dict[str, str]  # the spelling of each name, by its listing

    @property
    def sort_keys(self) -> dict[str, str]:
        return dict.fromkeys(self.listings, self.sort_key) | self.keyword_sort_keys

    def days_in(self, listing: str) -> list[str]:
        """Returns the days on which the photo ran. In an outlet's listing, only that outlet counts."""
        uses = [self.outlet_uses[listing]] if listing in self.outlet_uses else self.outlet_uses.values()
        return sorted({day for use in uses for day in use.days})


def get_all_ids(manifest: BuildManifest) -> list[str]:
    return manifest.column("SELECT photo FROM tiles")


def get(manifest: BuildManifest, photo: str) -> Tile | None:
    query = f"SELECT {TILE_COLUMNS} FROM tiles WHERE photo = ?"
    row = manifest.db.execute(query, (photo,)).fetchone()
    return _parse_tile(*row) if row else None


def get_display_photo(manifest: BuildManifest, photo: str) -> list[Any]:
    """Returns that part of a tile alone, or an empty list."""
    return list(json.loads(manifest.value("SELECT display_photo FROM tiles WHERE photo = ?", photo) or "[]"))


def add(manifest: BuildManifest, photo: str, new: Tile) -> None:
    row = (
        photo,
        new.sort_key,
        json.dumps(new.display_photo),
        " ".join(new.listings),
        *map(json.dumps, (new.keyword_sort_keys, new.outlet_uses, new.names)),
    )
    manifest.db.execute("INSERT INTO tiles VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    for listing, sort_key in new.sort_keys.items():
        days = new.days_in(listing) or [""]
        manifest.db.execute(
            "INSERT INTO listing_photos VALUES (?, ?, ?, ?, ?, ?)",
            (listing, sort_key, photo, days[0], days[-1], new.names.get(listing)),
        )


def remove(manifest: BuildManifest, photo: str, old: Tile) -> None:
    manifest.db.execute("DELETE FROM tiles WHERE photo = ?", (photo,))
    manifest.db.executemany(
        "DELETE FROM listing_photos WHERE listing = ? AND sort_key = ?", old.sort_keys.items()
    )


def count_by_listing(manifest: BuildManifest) -> dict[str, int]:
    return dict(manifest.db.execute("SELECT listing, count(*) FROM listing_photos GROUP BY listing"))


def get_spellings(manifest: BuildManifest, group: str) -> dict[str, str]:
    """Returns the most common spelling of each name in a group of listings, by listing."""
    query = """SELECT listing, name FROM listing_photos WHERE listing > ?1 || '/' AND listing < ?1 || '0'
        GROUP BY listing, name ORDER BY count(*), name"""
    return dict(manifest.db.execute(query, (group,)))


def get_photo_ids(manifest: BuildManifest, listing: str, limit: int) -> list[str]:
    return manifest.column("SELECT photo FROM listing_photos WHERE listing = ? LIMIT ?", listing, limit)


def get_day_span(manifest: BuildManifest, listing: str, after: str, through: str) -> tuple[str, str]:
    """Returns the first and the last day on which any photo in a range of sort keys ran."""
    query = f"SELECT min(first_day), max(last_day) FROM listing_photos AS listed WHERE {IN_RANGE}"
    first, last = manifest.db.execute(query, (listing, after, through)).fetchone()
    return first or "", last or ""


def get_sort_keys(manifest: BuildManifest, listing: str, after: str, through: str) -> list[str]:
    query = """SELECT sort_key FROM listing_photos
        WHERE listing = ? AND sort_key > ? AND sort_key <= ? ORDER BY sort_key"""
    return manifest.column(query, listing, after, through)


def get_range(manifest: BuildManifest, listing: str, after: str, through: str, limit: int = -1) -> list[Tile]:
    """Returns the tiles whose sort keys are in a range, highest key first."""
    query = f"""SELECT {TILE_COLUMNS} FROM listing_photos AS listed CROSS JOIN tiles USING (photo)
        WHERE {IN_RANGE} ORDER BY listed.sort_key DESC LIMIT ?"""
    return [_parse_tile(*row) for row in manifest.db.execute(query, (listing, after, through, limit))]


def get_page_boundaries(manifest: BuildManifest, listing: str) -> list[str]:
    return manifest.column(
        "SELECT sort_key FROM page_boundaries WHERE listing = ? ORDER BY sort_key", listing
    )


def set_page_boundaries(manifest: BuildManifest, listing: str, new: Iterable[str]) -> None:
    manifest.db.execute("DELETE FROM page_boundaries WHERE listing = ?", (listing,))
    manifest.db.executemany(
        "INSERT INTO page_boundaries VALUES (?, ?)", ((listing, sort_key) for sort_key in new)
    )


def _parse_tile(sort_key: str, display_photo: str, listings: str, *by_listing: str) -> Tile:
    keyword_sort_keys, uses, names = map(json.loads, by_listing)
    outlet_uses = {listing: OutletUse(*use) for listing, use in uses.items()}
    return Tile(sort_key, json.loads(display_photo), listings.split(), keyword_sort_keys, outlet_uses, names)
