"""The published photos, the listings that each is in, and the page boundaries of each listing.

A sort key is text that orders a listing by date or, in a keyword's listing, by confidence.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from newsblaster.store.manifest.database import BuildManifest


class Tile(NamedTuple):
    sort_key: str
    display_photo: list[Any]  # the fields of the site's `DisplayPhoto`
    listings: list[str]
    keyword_sort_keys: dict[str, str]  # by keyword listing

    @property
    def sort_keys(self) -> dict[str, str]:
        return dict.fromkeys(self.listings, self.sort_key) | self.keyword_sort_keys


def get_all_ids(manifest: BuildManifest) -> list[str]:
    return manifest.column("SELECT photo FROM tiles")


def get(manifest: BuildManifest, photo: str) -> Tile | None:
    query = "SELECT sort_key, display_photo, listings, keyword_sort_keys FROM tiles WHERE photo = ?"
    row = manifest.db.execute(query, (photo,)).fetchone()
    return _parse_tile(*row) if row else None


def add(manifest: BuildManifest, photo: str, new: Tile) -> None:
    row = (
        photo,
        new.sort_key,
        json.dumps(new.display_photo),
        " ".join(new.listings),
        json.dumps(new.keyword_sort_keys),
    )
    manifest.db.execute("INSERT INTO tiles VALUES (?, ?, ?, ?, ?)", row)
    rows = ((listing, sort_key, photo) for listing, sort_key in new.sort_keys.items())
    manifest.db.executemany("INSERT INTO listing_photos VALUES (?, ?, ?)", rows)


def remove(manifest: BuildManifest, photo: str, old: Tile) -> None:
    manifest.db.execute("DELETE FROM tiles WHERE photo = ?", (photo,))
    manifest.db.executemany(
        "DELETE FROM listing_photos WHERE listing = ? AND sort_key = ?", old.sort_keys.items()
    )


def count_by_listing(manifest: BuildManifest) -> dict[str, int]:
    return dict(manifest.db.execute("SELECT listing, count(*) FROM listing_photos GROUP BY listing"))


def get_sort_keys(manifest: BuildManifest, listing: str, after: str, through: str) -> list[str]:
    query = """SELECT sort_key FROM listing_photos
        WHERE listing = ? AND sort_key > ? AND sort_key <= ? ORDER BY sort_key"""
    return manifest.column(query, listing, after, through)


def get_range(manifest: BuildManifest, listing: str, after: str, through: str, limit: int = -1) -> list[Tile]:
    """Returns the tiles whose sort keys are in a range, highest key first."""
    query = """SELECT tiles.sort_key, display_photo, listings, keyword_sort_keys
        FROM listing_photos AS listed CROSS JOIN tiles USING (photo)
        WHERE listing = ? AND listed.sort_key > ? AND listed.sort_key <= ?
        ORDER BY listed.sort_key DESC LIMIT ?"""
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


def _parse_tile(sort_key: str, display_photo: str, listings: str, keyword_sort_keys: str) -> Tile:
    return Tile(sort_key, json.loads(display_photo), listings.split(), json.loads(keyword_sort_keys))
