"""The ledger's catalogue of published photos: the listings that each is in, and where their pages are cut.

A photo's "place" is text that sorts by its date or, in the listing of a keyword, by how sure that is.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from newsblaster.store.manifest.database import BuildManifest


class Tile(NamedTuple):
    place: str
    picture: list[Any]  # the fields of the site's `Picture`
    listings: list[str]
    ranks: dict[str, str]  # its places in its keywords' listings

    @property
    def places(self) -> dict[str, str]:
        return dict.fromkeys(self.listings, self.place) | self.ranks


def get_all_ids(manifest: BuildManifest) -> list[str]:
    return manifest.column("SELECT photo FROM tiles")


def get(manifest: BuildManifest, photo: str) -> Tile | None:
    query = "SELECT place, picture, listings, ranks FROM tiles WHERE photo = ?"
    row = manifest.db.execute(query, (photo,)).fetchone()
    return _tile(*row) if row else None


def add(manifest: BuildManifest, photo: str, new: Tile) -> None:
    row = photo, new.place, json.dumps(new.picture), " ".join(new.listings), json.dumps(new.ranks)
    manifest.db.execute("INSERT INTO tiles VALUES (?, ?, ?, ?, ?)", row)
    placements = ((listing, place, photo) for listing, place in new.places.items())
    manifest.db.executemany("INSERT INTO placements VALUES (?, ?, ?)", placements)


def remove(manifest: BuildManifest, photo: str, old: Tile) -> None:
    manifest.db.execute("DELETE FROM tiles WHERE photo = ?", (photo,))
    manifest.db.executemany("DELETE FROM placements WHERE listing = ? AND place = ?", old.places.items())


def count_by_listing(manifest: BuildManifest) -> dict[str, int]:
    return dict(manifest.db.execute("SELECT listing, count(*) FROM placements GROUP BY listing"))


def get_sort_keys(manifest: BuildManifest, listing: str, after: str, through: str) -> list[str]:
    query = "SELECT place FROM placements WHERE listing = ? AND place > ? AND place <= ? ORDER BY place"
    return manifest.column(query, listing, after, through)


def get_range(manifest: BuildManifest, listing: str, after: str, through: str, most: int = -1) -> list[Tile]:
    """Newest or surest first."""
    query = """SELECT tiles.place, picture, listings, ranks
        FROM placements AS at CROSS JOIN tiles USING (photo)
        WHERE listing = ? AND at.place > ? AND at.place <= ? ORDER BY at.place DESC LIMIT ?"""
    return [_tile(*row) for row in manifest.db.execute(query, (listing, after, through, most))]


def get_page_boundaries(manifest: BuildManifest, listing: str) -> list[str]:
    return manifest.column("SELECT place FROM cuts WHERE listing = ? ORDER BY place", listing)


def set_page_boundaries(manifest: BuildManifest, listing: str, new: Iterable[str]) -> None:
    manifest.db.execute("DELETE FROM cuts WHERE listing = ?", (listing,))
    manifest.db.executemany("INSERT INTO cuts VALUES (?, ?)", ((listing, place) for place in new))


def _tile(place: str, picture: str, listings: str, ranks: str) -> Tile:
    return Tile(place, json.loads(picture), listings.split(), json.loads(ranks))
