"""Creates the manifest's tables, or migrates older ones."""

import sqlite3

VERSION = 3

TABLES = """
CREATE TABLE IF NOT EXISTS state (generation TEXT, changes_seen INTEGER);
CREATE TABLE IF NOT EXISTS dirty_targets (kind TEXT, key TEXT, PRIMARY KEY (kind, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (
    kind TEXT, key TEXT, path TEXT, PRIMARY KEY (kind, key, path)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS dependencies (
    kind TEXT, key TEXT, item TEXT, PRIMARY KEY (kind, key, item)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS dependencies_by_item ON dependencies (item);
CREATE TABLE IF NOT EXISTS digests (name TEXT PRIMARY KEY, digest BLOB) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS tiles (
    photo TEXT PRIMARY KEY, sort_key TEXT, display_photo TEXT, listings TEXT, keyword_sort_keys TEXT
);
CREATE INDEX IF NOT EXISTS tiles_by_sort_key ON tiles (sort_key);
CREATE TABLE IF NOT EXISTS listing_photos (
    listing TEXT, sort_key TEXT, photo TEXT, PRIMARY KEY (listing, sort_key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS page_boundaries (
    listing TEXT, sort_key TEXT, PRIMARY KEY (listing, sort_key)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS similar_photos (
    photo TEXT PRIMARY KEY, vector_key TEXT, similar TEXT
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS coverage (
    topic TEXT, story INTEGER, day TEXT, outlet TEXT, name TEXT, articles INTEGER,
    PRIMARY KEY (topic, story, day, outlet, name)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS coverage_by_story ON coverage (story);

CREATE TABLE IF NOT EXISTS search_entries (id INTEGER PRIMARY KEY, page TEXT UNIQUE, entry TEXT);
CREATE TABLE IF NOT EXISTS stale_shards (position INTEGER PRIMARY KEY, shard INTEGER UNIQUE, urgent INTEGER);
"""

# An old manifest is kept, because only the files that it records are ever deleted from the output.
FROM_VERSION_0 = """
DROP INDEX mentions_by_item;
DROP INDEX tiles_by_place;
ALTER TABLE due RENAME TO dirty_targets;
ALTER TABLE mentions RENAME TO dependencies;
ALTER TABLE placements RENAME TO listing_photos;
ALTER TABLE cuts RENAME TO page_boundaries;
ALTER TABLE likenesses RENAME TO similar_photos;
ALTER TABLE entries RENAME TO search_entries;
ALTER TABLE tiles RENAME place TO sort_key;
ALTER TABLE tiles RENAME picture TO display_photo;
ALTER TABLE tiles RENAME ranks TO keyword_sort_keys;
ALTER TABLE listing_photos RENAME place TO sort_key;
ALTER TABLE page_boundaries RENAME place TO sort_key;
ALTER TABLE similar_photos RENAME vector TO vector_key;
ALTER TABLE stale_shards RENAME turn TO position;

CREATE TEMP TABLE kinds (old TEXT, new TEXT);
INSERT INTO kinds VALUES
    ('fixtures', 'static assets'), ('listing', 'page list'), ('contents', 'index pages'),
    ('front', 'front page'), ('shard', 'search shard'), ('shard list', 'search shard list');
UPDATE dirty_targets SET kind = kinds.new FROM kinds WHERE kind = kinds.old;
UPDATE files SET kind = kinds.new FROM kinds WHERE kind = kinds.old;
UPDATE dependencies SET kind = kinds.new FROM kinds WHERE kind = kinds.old;
DROP TABLE kinds;
"""

FROM_VERSION_1 = """
ALTER TABLE tiles ADD outlet_uses TEXT DEFAULT '{}';
ALTER TABLE tiles ADD names TEXT DEFAULT '{}';
ALTER TABLE listing_photos ADD first_day TEXT;
ALTER TABLE listing_photos ADD last_day TEXT;
ALTER TABLE listing_photos ADD name TEXT;
"""

FROM_VERSION_2 = """
CREATE TABLE output_sizes (path TEXT PRIMARY KEY, bytes INTEGER) WITHOUT ROWID;
CREATE TABLE thumbnail_sizes (file TEXT PRIMARY KEY, bytes INTEGER) WITHOUT ROWID;
CREATE TABLE published_window (first_day TEXT, updated_since TEXT);
"""


def migrate(db: sqlite3.Connection) -> None:
    """Brings an empty or older manifest up to this release's version, in one transaction."""
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sqlite3.DatabaseError(f"it has format {version}, from a newer Newsblaster")
    if version < VERSION:
        has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchall()
        db.execute("PRAGMA journal_mode = WAL")
        steps = FROM_VERSION_0 if has_tables else "", TABLES + FROM_VERSION_1, FROM_VERSION_2
        script = "".join(steps[version:])
        db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {VERSION}; COMMIT;")
