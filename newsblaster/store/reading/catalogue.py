"""The ledger's catalogue of published photos: the listings that each is in, and where their pages are cut.

A photo's "place" is text that sorts by its date or, in the listing of a keyword, by how sure that is.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from newsblaster.store.reading.ledger import Ledger


class Tile(NamedTuple):
    place: str
    picture: list[Any]  # the fields of the site's `Picture`
    listings: list[str]
    ranks: dict[str, str]  # its places in its keywords' listings

    @property
    def places(self) -> dict[str, str]:
        return dict.fromkeys(self.listings, self.place) | self.ranks


def every_id(ledger: Ledger) -> list[str]:
    return ledger.column("SELECT photo FROM tiles")


def tile(ledger: Ledger, photo: str) -> Tile | None:
    query = "SELECT place, picture, listings, ranks FROM tiles WHERE photo = ?"
    row = ledger.db.execute(query, (photo,)).fetchone()
    return _tile(*row) if row else None


def add(ledger: Ledger, photo: str, new: Tile) -> None:
    row = photo, new.place, json.dumps(new.picture), " ".join(new.listings), json.dumps(new.ranks)
    ledger.db.execute("INSERT INTO tiles VALUES (?, ?, ?, ?, ?)", row)
    placements = ((listing, place, photo) for listing, place in new.places.items())
    ledger.db.executemany("INSERT INTO placements VALUES (?, ?, ?)", placements)


def remove(ledger: Ledger, photo: str, old: Tile) -> None:
    ledger.db.execute("DELETE FROM tiles WHERE photo = ?", (photo,))
    ledger.db.executemany("DELETE FROM placements WHERE listing = ? AND place = ?", old.places.items())


def counts(ledger: Ledger) -> dict[str, int]:
    return dict(ledger.db.execute("SELECT listing, count(*) FROM placements GROUP BY listing"))


def places(ledger: Ledger, listing: str, after: str, through: str) -> list[str]:
    query = "SELECT place FROM placements WHERE listing = ? AND place > ? AND place <= ? ORDER BY place"
    return ledger.column(query, listing, after, through)


def tiles(ledger: Ledger, listing: str, after: str, through: str, most: int = -1) -> list[Tile]:
    """Newest or surest first."""
    query = """SELECT tiles.place, picture, listings, ranks
        FROM placements AS at CROSS JOIN tiles USING (photo)
        WHERE listing = ? AND at.place > ? AND at.place <= ? ORDER BY at.place DESC LIMIT ?"""
    return [_tile(*row) for row in ledger.db.execute(query, (listing, after, through, most))]


def cuts(ledger: Ledger, listing: str) -> list[str]:
    return ledger.column("SELECT place FROM cuts WHERE listing = ? ORDER BY place", listing)


def set_cuts(ledger: Ledger, listing: str, new: Iterable[str]) -> None:
    ledger.db.execute("DELETE FROM cuts WHERE listing = ?", (listing,))
    ledger.db.executemany("INSERT INTO cuts VALUES (?, ?)", ((listing, place) for place in new))


def similar(ledger: Ledger, photo: str) -> list[str]:
    return str(ledger.value("SELECT similar FROM likenesses WHERE photo = ?", photo) or "").split()


def set_likeness(ledger: Ledger, photo: str, vector: str, alike: Sequence[str] = ()) -> None:
    ledger.db.execute("INSERT OR REPLACE INTO likenesses VALUES (?, ?, ?)", (photo, vector, " ".join(alike)))


def forget_likeness(ledger: Ledger, photo: str) -> None:
    ledger.db.execute("DELETE FROM likenesses WHERE photo = ?", (photo,))


def latest_vectors(ledger: Ledger, through: str, count: int) -> dict[str, str]:
    """The keys of the vectors of the photos up to a place, by photo."""
    query = """SELECT photo, vector FROM tiles CROSS JOIN likenesses USING (photo)
        WHERE place <= ? ORDER BY place DESC LIMIT ?"""
    return dict(ledger.db.execute(query, (through, count)))


def _tile(place: str, picture: str, listings: str, ranks: str) -> Tile:
    return Tile(place, json.loads(picture), listings.split(), json.loads(ranks))
