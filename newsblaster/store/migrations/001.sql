-- Times are ISO 8601 in UTC, so that they sort as text. An "item" is a story's id or a photo's.

CREATE TABLE sources (
    url           TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    section       TEXT NOT NULL,
    validators    TEXT NOT NULL DEFAULT '[]',
    last_success  TEXT,
    last_error    TEXT,
    last_error_at TEXT
);

-- Articles that have been listed, but not yet fetched. The later links of one key are spares for the first.
CREATE TABLE leads (
    key      TEXT NOT NULL,
    url      TEXT NOT NULL,
    source   TEXT NOT NULL REFERENCES sources,
    lead     TEXT NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (key, url)
);

-- Hosts that have asked for a long wait.
CREATE TABLE closed_hosts (
    host  TEXT PRIMARY KEY,
    until TEXT NOT NULL
) WITHOUT ROWID;

-- Every address that is settled: it led to an article, or was skipped for a reason.
-- A dead link stands under its whole URL, which leaves its key open.
CREATE TABLE addresses (
    key     TEXT PRIMARY KEY,
    article INTEGER REFERENCES articles,
    skipped TEXT
) WITHOUT ROWID;

CREATE TABLE articles (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    url               TEXT NOT NULL UNIQUE,
    source            TEXT NOT NULL REFERENCES sources,
    outlet            TEXT NOT NULL,
    story             INTEGER REFERENCES stories,
    edition           TEXT,  -- the first whose installment covers it
    title             TEXT NOT NULL,
    published         TEXT,
    fetched           TEXT NOT NULL,
    dated             TEXT NOT NULL AS (min(coalesce(published, fetched), fetched)) STORED,
    authors           TEXT NOT NULL,
    language          TEXT NOT NULL,
    publisher_section TEXT NOT NULL,
    max_snippet       INTEGER,
    large_preview     INTEGER NOT NULL,
    summary           TEXT NOT NULL,  -- from the feed
    text              TEXT NOT NULL   -- from the page; last, so that other columns are read without it
);
CREATE INDEX articles_by_story ON articles (story);
CREATE INDEX articles_by_date ON articles (dated);
CREATE INDEX articles_by_source ON articles (source, dated);

-- A picture as one article showed it. Until it has a photo or a reason to be skipped, it is to be fetched.
CREATE TABLE images (
    article  INTEGER NOT NULL REFERENCES articles,
    position INTEGER NOT NULL,
    url      TEXT NOT NULL,
    caption  TEXT NOT NULL,
    credit   TEXT NOT NULL,
    alt      TEXT NOT NULL,
    photo    TEXT REFERENCES photos,
    skipped  TEXT,
    failures INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (article, position)
);
CREATE INDEX images_by_url ON images (url);
CREATE INDEX images_by_photo ON images (photo, skipped);

-- One row for all the copies of a picture.
CREATE TABLE photos (
    id          TEXT PRIMARY KEY,
    file        TEXT NOT NULL,  -- names the thumbnails of the best copy, and is the key of its vector
    width       INTEGER NOT NULL,
    height      INTEGER NOT NULL,
    first_seen  TEXT NOT NULL,
    placeholder INTEGER NOT NULL DEFAULT 0,
    fingerprint BLOB NOT NULL
);
CREATE INDEX photos_by_date ON photos (first_seen);

CREATE TABLE photo_keys (
    key   INTEGER NOT NULL,
    photo INTEGER NOT NULL,  -- the number that the photo's id spells in hex
    PRIMARY KEY (key, photo)
) WITHOUT ROWID;

-- Photos that the user removed. Their keys stay above, so that copies are recognized and turned away.
CREATE TABLE banned_photos (
    id          TEXT PRIMARY KEY,
    fingerprint BLOB NOT NULL
);

-- Thumbnails to delete, which cannot happen within the transaction that stops using them.
CREATE TABLE trash (file TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE stories (
    id          INTEGER PRIMARY KEY,
    merged_into INTEGER REFERENCES stories,  -- always a story that is not itself merged
    follows     INTEGER REFERENCES stories,  -- the earlier story of which this is a development
    edition     TEXT,                        -- of its latest installment
    started     TEXT,
    updated     TEXT,
    outlets     INTEGER NOT NULL DEFAULT 0,  -- independent ones
    untold      INTEGER NOT NULL DEFAULT 1   -- whether it has articles that no installment covers
);
CREATE INDEX stories_by_date ON stories (updated);
CREATE INDEX stories_by_edition ON stories (edition);
CREATE INDEX stories_by_predecessor ON stories (follows) WHERE follows IS NOT NULL;
CREATE INDEX stories_by_successor ON stories (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX untold_stories ON stories (id) WHERE untold;

-- A story as it stood in each edition that brought it new articles.
CREATE TABLE installments (
    story     INTEGER NOT NULL REFERENCES stories,
    edition   TEXT NOT NULL REFERENCES editions,
    title     TEXT NOT NULL,
    summary   TEXT NOT NULL,  -- [{"text": sentence, "article": id}]
    whats_new TEXT NOT NULL,  -- likewise
    PRIMARY KEY (story, edition)
);

CREATE TABLE editions (
    date     TEXT PRIMARY KEY,  -- in the user's time zone
    closed   TEXT NOT NULL,     -- when its latest story was told
    composed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE edition_stories (
    edition  TEXT NOT NULL REFERENCES editions,
    position INTEGER NOT NULL,  -- the lead story is first
    story    INTEGER NOT NULL REFERENCES stories,
    PRIMARY KEY (edition, position)
) WITHOUT ROWID;
CREATE INDEX editions_by_story ON edition_stories (story);

CREATE TABLE vectors (
    encoder TEXT NOT NULL,
    key     TEXT NOT NULL,
    vector  BLOB NOT NULL,
    PRIMARY KEY (encoder, key)
);

-- What people have said: readers' suggestions, and the editor's own labels.
CREATE TABLE labels (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    item      TEXT NOT NULL,
    task      TEXT NOT NULL,
    label     TEXT NOT NULL,
    status    TEXT NOT NULL CHECK (status IN ('pending', 'accepted', 'rejected')),
    votes     INTEGER NOT NULL DEFAULT 1,
    suggested TEXT NOT NULL,
    decided   TEXT
);
CREATE INDEX labels_by_item ON labels (item, task);
CREATE UNIQUE INDEX pending_labels ON labels (item, task, label) WHERE status = 'pending';

-- The editor's rules for a task: a word decides for a label or, with none, is never to decide.
CREATE TABLE rules (
    task  TEXT NOT NULL,
    word  TEXT NOT NULL,
    label TEXT,
    PRIMARY KEY (task, word)
) WITHOUT ROWID;

-- A model is kept as what it is refitted from, which any later release can read.
CREATE TABLE models (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    task        TEXT NOT NULL,
    created     TEXT NOT NULL,
    occasion    TEXT NOT NULL,     -- digests of the settings and the labels that called for it
    method      TEXT NOT NULL,
    options     TEXT NOT NULL,
    report      TEXT NOT NULL,     -- its cross-validation; null, in JSON, where there were no labels
    rivals      TEXT NOT NULL,     -- {name: accuracy} of all that it was compared with
    adopted     INTEGER NOT NULL,  -- whether it replaced the one before
    in_use      INTEGER NOT NULL,
    label_count INTEGER NOT NULL,
    labels      TEXT NOT NULL      -- {item: label}
);
CREATE UNIQUE INDEX models_in_use ON models (task) WHERE in_use;

-- What the models have said, also in the subcategory tasks that do not apply to the item as it is now filed.
CREATE TABLE predictions (
    item       TEXT NOT NULL,
    task       TEXT NOT NULL,
    label      TEXT NOT NULL,
    confidence REAL NOT NULL,
    evidence   TEXT NOT NULL,
    PRIMARY KEY (item, task)
) WITHOUT ROWID;

-- The items that the models have yet to see as they now are.
CREATE TABLE unsorted (item TEXT PRIMARY KEY) WITHOUT ROWID;

-- The labels in force: the predictions, with the editor's labels laid over them.
CREATE TABLE filings (
    item       TEXT NOT NULL,
    task       TEXT NOT NULL,
    label      TEXT NOT NULL,
    confidence REAL NOT NULL,
    evidence   TEXT NOT NULL,
    accepted   INTEGER NOT NULL,  -- whether the editor said so
    PRIMARY KEY (item, task)
) WITHOUT ROWID;
CREATE INDEX filings_by_label ON filings (task, label, confidence);

-- What the site has yet to show.
CREATE TABLE changes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    subject TEXT NOT NULL CHECK (subject IN ('story', 'photo', 'edition')),
    item    TEXT NOT NULL
);

CREATE TABLE runs (
    id       INTEGER PRIMARY KEY,
    command  TEXT NOT NULL,
    started  TEXT NOT NULL,
    finished TEXT,
    error    TEXT,
    account  TEXT NOT NULL DEFAULT '{}'
);

-- The photos that an article shows, each once, with its fullest caption there.
CREATE VIEW appearances AS
SELECT images.*
FROM images JOIN photos ON photos.id = images.photo
WHERE NOT photos.placeholder AND NOT EXISTS (
    SELECT 1 FROM images AS twin
    WHERE twin.article = images.article AND +twin.photo = images.photo
        AND (length(twin.caption), -twin.position) > (length(images.caption), -images.position)
);

CREATE VIEW told_stories AS
SELECT stories.id, follows, stories.edition, started, updated, outlets, title, summary, whats_new
FROM stories JOIN installments ON installments.story = stories.id AND installments.edition = stories.edition
WHERE merged_into IS NULL;

CREATE INDEX articles_by_outlet ON articles (outlet);

-- The photos that can be found, numbered in the order of their last change of picture or captions. The annotator
-- and the search index each remember the number that they have reached, so this is the queue of both.
CREATE TABLE photo_revisions (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    photo TEXT NOT NULL UNIQUE REFERENCES photos ON DELETE CASCADE
);

CREATE TRIGGER photo_revised AFTER UPDATE OF file, placeholder ON photos BEGIN
    DELETE FROM photo_revisions WHERE photo = new.id;
    INSERT INTO photo_revisions (photo) SELECT new.id WHERE NOT new.placeholder;
END;
-- These three set off the one above.
CREATE TRIGGER image_added AFTER INSERT ON images WHEN new.photo NOTNULL BEGIN
    UPDATE photos SET file = file WHERE id = new.photo;
END;
CREATE TRIGGER image_changed AFTER UPDATE OF photo, caption, alt ON images BEGIN
    UPDATE photos SET file = file WHERE id IN (old.photo, new.photo);
END;
CREATE TRIGGER image_deleted AFTER DELETE ON images BEGIN
    UPDATE photos SET file = file WHERE id = old.photo;
END;

-- The words of each photo's first captions, by its revision.
CREATE VIRTUAL TABLE caption_words USING fts5 (captions);
CREATE TRIGGER revision_added AFTER INSERT ON photo_revisions BEGIN
    INSERT INTO caption_words (rowid, captions) SELECT new.id, group_concat(DISTINCT caption) FROM (
        SELECT iif(caption = '', alt, caption) AS caption FROM images WHERE photo = new.photo LIMIT 40
    );
END;
CREATE TRIGGER revision_deleted AFTER DELETE ON photo_revisions BEGIN
    DELETE FROM caption_words WHERE rowid = old.id;
END;

-- How far the annotator has come. It has one row.
CREATE TABLE annotator (
    model       TEXT NOT NULL,     -- the image model
    recipe      TEXT NOT NULL,     -- a digest of that, the method and its options
    through     INTEGER NOT NULL,  -- a photo revision
    corrections TEXT NOT NULL      -- [[photo, word, visible]]: those that it has learned from
);
INSERT INTO annotator VALUES ('', '', 0, '[]');

-- What the annotator has said of each photo.
CREATE TABLE annotations (
    id        INTEGER PRIMARY KEY,
    photo     TEXT NOT NULL UNIQUE REFERENCES photos ON DELETE CASCADE,
    recipe    TEXT NOT NULL,
    file      TEXT NOT NULL,
    wording   TEXT,           -- [words, relations] of its caption, if it has one
    keywords  TEXT NOT NULL,  -- {word: confidence}
    regions   TEXT NOT NULL,  -- [word or null]
    relations TEXT NOT NULL,  -- [[subject, name, object]]
    width     INTEGER NOT NULL,
    mask      BLOB NOT NULL   -- deflated rows of `width` bytes, which index `regions`
);
CREATE INDEX captioned_annotations ON annotations (id) WHERE wording NOTNULL;
CREATE INDEX keyword_corrections ON labels (task) WHERE status = 'accepted';

-- Archive photos that suit a story with none of its own.
CREATE TABLE file_photos (
    story    INTEGER NOT NULL REFERENCES stories ON DELETE CASCADE,
    position INTEGER NOT NULL,
    photo    TEXT NOT NULL REFERENCES photos ON DELETE CASCADE,
    PRIMARY KEY (story, position)
) WITHOUT ROWID;
CREATE INDEX file_photos_by_photo ON file_photos (photo);

-- A deleted story keeps its row, but not its installments.
CREATE TRIGGER story_untold AFTER DELETE ON installments BEGIN
    DELETE FROM file_photos WHERE story = old.story;
END;

-- An edition's photos, in groups that look and read alike.
CREATE TABLE theme_photos (
    edition  TEXT NOT NULL REFERENCES editions ON DELETE CASCADE,
    position INTEGER NOT NULL,  -- the largest theme is first, and in each the most typical photo
    theme    INTEGER NOT NULL,
    name     TEXT NOT NULL,
    photo    TEXT NOT NULL REFERENCES photos ON DELETE CASCADE,
    PRIMARY KEY (edition, position)
) WITHOUT ROWID;
CREATE INDEX themes_by_photo ON theme_photos (photo);
