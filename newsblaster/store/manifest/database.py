"""Records each build target's files and dependencies, and which targets are dirty.

The manifest has a database of its own, so that it can be written while the archive is held at a snapshot or
locked by a run.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from newsblaster.errors import ArchiveError
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.manifest.schema import migrate
from newsblaster.store.window import Window

MANIFEST_FILE = "site.sqlite3"


class BuildTarget(NamedTuple):
    """What is rendered as a whole, such as a story, or an edition with all its pages."""

    kind: str
    key: str = ""


class BuildManifest(Archive):
    def generation(self) -> str | None:
        """Returns the last build's token. A copy in the output ties it to this manifest."""
        generation: str | None = self.value("SELECT generation FROM state")
        return generation

    def changes_seen(self) -> int:
        return int(self.value("SELECT changes_seen FROM state") or 0)

    def window(self) -> Window:
        return Window(*self.db.execute("SELECT * FROM published_window").fetchone() or ())

    def start_build(self, changes_seen: int, window: Window) -> None:
        self.db.execute(
            "REPLACE INTO state (rowid, generation, changes_seen) VALUES (1, ?, ?)",
            (self.generation(), changes_seen),
        )
        query = "REPLACE INTO published_window (rowid, first_day, updated_since) VALUES (1, ?, ?)"
        self.db.execute(query, window)

    def mark_dirty(self, targets: Iterable[BuildTarget]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO dirty_targets VALUES (?, ?)", targets)

    def mark_all_dirty(self) -> None:
        self.db.execute("INSERT OR IGNORE INTO dirty_targets SELECT kind, key FROM files")

    def mark_dependents_dirty(self, items: Iterable[object]) -> None:
        self.db.execute(
            """INSERT OR IGNORE INTO dirty_targets
            SELECT kind, key FROM dependencies WHERE item IN (SELECT value FROM json_each(?))""",
            (to_json_array(map(str, items)),),
        )

    def get_dirty_targets(self) -> list[BuildTarget]:
        return [BuildTarget(*row) for row in self.db.execute("SELECT kind, key FROM dirty_targets")]

    def has_changed(self, name: str, value: object) -> bool:
        """Stores the digest of a JSON-serializable value, and returns whether it differs from the last."""
        digest = hashlib.blake2b(json.dumps(value).encode(), digest_size=8).digest()
        query = "INSERT INTO digests VALUES (?1, ?2) ON CONFLICT DO UPDATE SET digest = ?2 WHERE digest != ?2"
        return self.db.execute(query, (name, digest)).rowcount > 0

    def forget_digests(self, prefix: str) -> None:
        self.db.execute("DELETE FROM digests WHERE name >= ?1 AND name < ?1 || '~'", (prefix,))

    def record_target(self, target: BuildTarget, paths: Iterable[str], dependencies: Iterable[str]) -> None:
        """Adds to a target's record before its files are written, so a crash leaves no file unrecorded."""
        for table, values in ("files", paths), ("dependencies", dependencies):
            rows = ((*target, value) for value in values)
            self.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?)", rows)

    def get_files(self, target: BuildTarget) -> list[str]:
        return self.column("SELECT path FROM files WHERE kind = ? AND key = ?", *target)

    def find_unrecorded(self, paths: Iterable[str]) -> set[str]:
        """Returns those of the paths that no target has. This reads the whole table."""
        unrecorded = set(paths)
        if unrecorded:
            unrecorded.difference_update(path for (path,) in self.db.execute("SELECT path FROM files"))
        return unrecorded

    def count_targets(self, kind: str) -> int:
        return int(self.value("SELECT count(DISTINCT key) FROM files WHERE kind = ?", kind))

    def get_dependencies(self, target: BuildTarget) -> list[str]:
        return self.column("SELECT item FROM dependencies WHERE kind = ? AND key = ?", *target)

    def mark_clean(
        self,
        generation: str,
        files: Mapping[BuildTarget, Iterable[str]],
        dependencies: Mapping[BuildTarget, Iterable[str]],
    ) -> None:
        """Marks every target clean, and forgets the given files and dependencies, which left the site."""
        with self.transaction():
            for table, column, gone in ("files", "path", files), ("dependencies", "item", dependencies):
                rows = ((*target, value) for target, values in gone.items() for value in values)
                self.db.executemany(f"DELETE FROM {table} WHERE kind = ? AND key = ? AND {column} = ?", rows)
            self.db.execute("DELETE FROM dirty_targets")
            self.db.execute("UPDATE state SET generation = ?", (generation,))


def publish_lock(folder: Path) -> FileLock:
    """Returns the lock that must be held to write the manifest or the output."""
    return FileLock(folder / "publish.lock")


@contextmanager
def open_manifest(folder: Path) -> Iterator[BuildManifest]:
    with closing(sqlite3.connect(folder / MANIFEST_FILE, isolation_level=None)) as db:
        try:
            migrate(db)
            db.execute("PRAGMA cache_size = -50000")
        except sqlite3.DatabaseError as error:
            raise ArchiveError(
                f"The build manifest {folder / MANIFEST_FILE} cannot be used: {error}. "
                "You can delete it, and the next run will write the whole site again."
            ) from error
        yield BuildManifest(folder, db)
