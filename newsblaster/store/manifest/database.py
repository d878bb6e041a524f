"""The site's record of what it has written, and of what it still owes.

It has a database of its own, so that it can be written while the archive is held at a snapshot or locked by a
run. A "unit" is what is rendered as one, such as a story, or an edition with all its pages.
"""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from newsblaster.errors import ArchiveError
from newsblaster.store.archive import Archive, to_json_array

MANIFEST_FILE = "site.sqlite3"
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA cache_size = -50000;
CREATE TABLE IF NOT EXISTS state (generation TEXT, changes_seen INTEGER);
CREATE TABLE IF NOT EXISTS due (kind TEXT, key TEXT, PRIMARY KEY (kind, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (
    kind TEXT, key TEXT, path TEXT, PRIMARY KEY (kind, key, path)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS mentions (
    kind TEXT, key TEXT, item TEXT, PRIMARY KEY (kind, key, item)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS mentions_by_item ON mentions (item);
CREATE TABLE IF NOT EXISTS digests (name TEXT PRIMARY KEY, digest BLOB) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS tiles (
    photo TEXT PRIMARY KEY, place TEXT, picture TEXT, listings TEXT, ranks TEXT
);
CREATE TABLE IF NOT EXISTS placements (
    listing TEXT, place TEXT, photo TEXT, PRIMARY KEY (listing, place)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS tiles_by_place ON tiles (place);
CREATE TABLE IF NOT EXISTS cuts (listing TEXT, place TEXT, PRIMARY KEY (listing, place)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS likenesses (photo TEXT PRIMARY KEY, vector TEXT, similar TEXT) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, page TEXT UNIQUE, entry TEXT);
CREATE TABLE IF NOT EXISTS stale_shards (turn INTEGER PRIMARY KEY, shard INTEGER UNIQUE, urgent INTEGER);
"""


class BuildTarget(NamedTuple):
    kind: str
    key: str = ""


class BuildManifest(Archive):
    def generation(self) -> str | None:
        """Also written into the output, which is thereby known to be this ledger's."""
        generation: str | None = self.value("SELECT generation FROM state")
        return generation

    def changes_seen(self) -> int:
        return int(self.value("SELECT changes_seen FROM state") or 0)

    def advance(self, changes_seen: int, anew: bool) -> None:
        generation = secrets.token_hex(8) if anew else self.generation()
        self.db.execute(
            "REPLACE INTO state (rowid, generation, changes_seen) VALUES (1, ?, ?)",
            (generation, changes_seen),
        )

    def owe(self, units: Iterable[BuildTarget]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO due VALUES (?, ?)", units)

    def owe_all_written(self) -> None:
        self.db.execute("INSERT OR IGNORE INTO due SELECT kind, key FROM files")

    def owe_those_mentioning(self, items: Iterable[object]) -> None:
        self.db.execute(
            """INSERT OR IGNORE INTO due
            SELECT kind, key FROM mentions WHERE item IN (SELECT value FROM json_each(?))""",
            (to_json_array(map(str, items)),),
        )

    def due(self) -> list[BuildTarget]:
        return [BuildTarget(*row) for row in self.db.execute("SELECT kind, key FROM due")]

    def has_changed(self, name: str, value: object) -> bool:
        """Whether the value is another than when this was last asked."""
        digest = hashlib.blake2b(repr(value).encode(), digest_size=8).digest()
        query = "INSERT INTO digests VALUES (?1, ?2) ON CONFLICT DO UPDATE SET digest = ?2 WHERE digest != ?2"
        return self.db.execute(query, (name, digest)).rowcount > 0

    def intend(self, unit: BuildTarget, paths: Iterable[str], mentions: Iterable[str]) -> None:
        """Adds to a unit's record before its files are written, so that it holds for old and new alike."""
        for table, values in ("files", paths), ("mentions", mentions):
            rows = ((*unit, value) for value in values)
            self.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?)", rows)

    def files_of(self, unit: BuildTarget) -> list[str]:
        return self.column("SELECT path FROM files WHERE kind = ? AND key = ?", *unit)

    def mentions_of(self, unit: BuildTarget) -> list[str]:
        return self.column("SELECT item FROM mentions WHERE kind = ? AND key = ?", *unit)

    def settle(
        self, files: Mapping[BuildTarget, Iterable[str]], mentions: Mapping[BuildTarget, Iterable[str]]
    ) -> None:
        """Nothing is due any more, and these files and mentions are gone from the site."""
        with self.transaction():
            for table, column, gone in ("files", "path", files), ("mentions", "item", mentions):
                rows = ((*unit, value) for unit, values in gone.items() for value in values)
                self.db.executemany(f"DELETE FROM {table} WHERE kind = ? AND key = ? AND {column} = ?", rows)
            self.db.execute("DELETE FROM due")


@contextmanager
def open_manifest(folder: Path) -> Iterator[BuildManifest]:
    with closing(sqlite3.connect(folder / MANIFEST_FILE, isolation_level=None)) as db:
        try:
            db.executescript(SCHEMA)
        except sqlite3.DatabaseError as error:
            raise ArchiveError(
                f"The build manifest {folder / MANIFEST_FILE} cannot be used: {error}. "
                "If it is damaged, delete it, "
                "and the next run writes the site anew."
            ) from error
        yield BuildManifest(folder, db)
