"""A build manifest from another release."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from newsblaster.errors import ArchiveError
from newsblaster.site import paths
from newsblaster.store.manifest.database import MANIFEST_FILE, open_manifest
from tests.newsblaster.site.reader import contents, faults

OLD_SCHEMA = Path(__file__).with_name("manifest-0.1.0.sql").read_text()
OLD_TABLES = {
    "dirty_targets": "due",
    "dependencies": "mentions",
    "listing_photos": "placements",
    "page_boundaries": "cuts",
    "similar_photos": "likenesses",
    "search_entries": "entries",
}
NEW_TABLES = "coverage", "output_sizes", "thumbnail_sizes", "published_window"
OLD_WIDTHS = {"tiles": 5, "listing_photos": 3}  # the number of columns, where there are now more
OLD_KINDS = {
    "static assets": "fixtures",
    "page list": "listing",
    "index pages": "contents",
    "front page": "front",
    "search shard": "shard",
    "search shard list": "shard list",
}


def read_tables(folder):
    with open_manifest(folder) as manifest:
        names = manifest.column("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: {row[: OLD_WIDTHS.get(name)] for row in manifest.db.execute(f"SELECT * FROM {name}")}
            for name in names
        }


def write_old_manifest(folder, tables):
    (folder / MANIFEST_FILE).unlink()
    with closing(sqlite3.connect(folder / MANIFEST_FILE)) as db, db:
        db.executescript(OLD_SCHEMA)
        for name, rows in tables.items():
            for row in rows:
                db.execute(
                    f"INSERT INTO {OLD_TABLES.get(name, name)} VALUES ({','.join('?' * len(row))})", row
                )
        db.execute("INSERT INTO due VALUES ('front page', '')")
        for table in "due", "files", "mentions":
            db.executemany(f"UPDATE {table} SET kind = ?2 WHERE kind = ?1", OLD_KINDS.items())


def test_an_old_manifest_keeps_its_records_and_its_pages_are_still_deleted(room):
    story = room.story(shows=[photo := room.photo()], outlet="Gone")
    room.story(shows=[room.photo()])
    room.night()
    tables = read_tables(room.config.data) | {name: set() for name in NEW_TABLES}
    write_old_manifest(room.config.data, tables)
    assert read_tables(room.config.data) == tables | {"dirty_targets": {("front page", "")}}

    (room.output / paths.STAMP).write_text("from an older release")
    room.remove_story(story)
    room.publish()
    assert not (room.output / paths.story(story)).exists()
    assert not [path for path in contents(room.output) if photo in path or "by-outlet/gone" in path]
    assert not faults(room.output)


def test_a_newer_manifest_is_refused(tmp_path):
    with open_manifest(tmp_path) as manifest:
        manifest.db.execute("PRAGMA user_version = 99")
    with pytest.raises(ArchiveError, match="newer Newsblaster"):
        read_tables(tmp_path)
