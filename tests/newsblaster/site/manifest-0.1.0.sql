-- The schema of the build manifest in release 0.1.0.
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
