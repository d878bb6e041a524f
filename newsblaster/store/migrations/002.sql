-- Tables and columns take the names that the code has for them. 001.sql describes each under its first name.

DROP VIEW told_stories;
DROP TRIGGER story_untold;
DROP INDEX untold_stories;
DROP INDEX filings_by_label;

ALTER TABLE leads RENAME TO article_links;
ALTER TABLE article_links RENAME lead TO link;
ALTER TABLE closed_hosts RENAME TO paused_hosts;
ALTER TABLE installments RENAME TO story_versions;
ALTER TABLE stories RENAME untold TO needs_summary;
ALTER TABLE unsorted RENAME TO classification_queue;
ALTER TABLE filings RENAME TO effective_labels;
ALTER TABLE models RENAME occasion TO training_key;
ALTER TABLE annotator RENAME recipe TO settings_key;
ALTER TABLE annotator RENAME through TO last_revision;
ALTER TABLE annotations RENAME recipe TO settings_key;
ALTER TABLE annotations RENAME wording TO caption_terms;

CREATE INDEX stories_needing_summary ON stories (id) WHERE needs_summary;
CREATE INDEX effective_labels_by_label ON effective_labels (task, label, confidence);

-- The stories that have a summary and are not merged into another, each with its latest version.
CREATE VIEW summarized_stories AS
SELECT stories.id, follows, stories.edition, started, updated, outlets, title, summary, whats_new
FROM stories JOIN story_versions ON story_versions.story = stories.id AND story_versions.edition = stories.edition
WHERE merged_into IS NULL;

-- A deleted story keeps its row, so its file photos go with its versions.
CREATE TRIGGER story_version_deleted AFTER DELETE ON story_versions BEGIN
    DELETE FROM file_photos WHERE story = old.story;
END;

UPDATE runs SET account = replace(account, '"categorize":', '"classify":');

-- Alt text stands in for a missing caption, and a feed's summary for a page that could not be read.
ALTER TABLE images ADD caption_or_alt TEXT AS (iif(caption = '', alt, caption));
ALTER TABLE articles ADD text_or_summary TEXT AS (iif(text = '', summary, text));

-- Each photo's best caption, with the article that printed it. Any caption is better than any alt text.
CREATE VIEW best_captions AS
SELECT photos.id AS photo, caption_or_alt AS caption, article
FROM photos CROSS JOIN images ON images.rowid = (
    SELECT rowid FROM images WHERE photo = photos.id ORDER BY length(caption) DESC, length(alt) DESC, url
);

-- What is known of a source's listings.
ALTER TABLE sources ADD moved_to TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD oldest_wanted TEXT;  -- older entries are history that was left out
ALTER TABLE sources ADD listing_stats TEXT;
UPDATE sources SET last_error = NULL WHERE last_error_at <= last_success;

-- How reading each source's latest pages went.
CREATE TABLE page_outcomes (
    source  TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    key     TEXT NOT NULL,
    crawled TEXT NOT NULL,
    error   TEXT NOT NULL,  -- empty if the page was read in full
    PRIMARY KEY (source, key)
);

-- How each source's latest crawls went.
CREATE TABLE crawl_outcomes (
    source  TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    crawled TEXT NOT NULL,
    error   TEXT NOT NULL  -- empty if its listing was read
);
CREATE INDEX crawl_outcomes_by_source ON crawl_outcomes (source);

-- Each source's entry for an article, as it was last listed.
CREATE TABLE entries (
    source  TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    key     TEXT NOT NULL,
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    guid    TEXT NOT NULL,
    digest  TEXT NOT NULL,
    link    TEXT NOT NULL,
    PRIMARY KEY (source, key)
);
CREATE INDEX entries_by_guid ON entries (source, guid);
CREATE INDEX entries_by_article ON entries (article);

-- Articles whose pages are to be read again.
CREATE TABLE revisits (
    article     INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE,
    link        TEXT,  -- the changed entry that calls for it, if one does
    due         TEXT,  -- null once it is given up
    failures    INTEGER NOT NULL DEFAULT 0,
    gone_since  TEXT,  -- this and the rest: while the publisher does not offer the page
    gone_until  TEXT,
    gone_checks INTEGER NOT NULL DEFAULT 0,
    gone_reason TEXT,
    is_explicit INTEGER
);

-- Hosts whose firewall has refused us since a page of theirs was last read.
CREATE TABLE blocked_hosts (
    host   TEXT PRIMARY KEY,
    blocks INTEGER NOT NULL,
    until  TEXT NOT NULL
) WITHOUT ROWID;

ALTER TABLE articles ADD precision TEXT NOT NULL DEFAULT 'time';  -- of `published`
ALTER TABLE articles ADD utc_offset INTEGER;  -- the publisher's, in minutes
ALTER TABLE articles ADD has_own_outlet INTEGER NOT NULL DEFAULT 0;  -- whether `outlet` is not its source's name
ALTER TABLE articles ADD genre_hints TEXT NOT NULL DEFAULT '[]';
ALTER TABLE articles ADD listing_position INTEGER;
ALTER TABLE articles ADD is_stub INTEGER NOT NULL DEFAULT 0;  -- whether it has only what its listing gave
ALTER TABLE articles ADD validators TEXT;
ALTER TABLE articles ADD checked TEXT;  -- when its page was last read, or found unchanged
ALTER TABLE articles ADD edits INTEGER NOT NULL DEFAULT 0;  -- how often its words or photos were replaced
ALTER TABLE articles ADD revision TEXT;  -- 'corrected' or 'updated'
ALTER TABLE articles ADD revised TEXT;
ALTER TABLE articles ADD needs_clustering INTEGER NOT NULL DEFAULT 0;
ALTER TABLE articles ADD unavailable_after TEXT;
-- A withdrawn article has no story and no images, so nothing shows it.
ALTER TABLE articles ADD withdrawn TEXT;
ALTER TABLE articles ADD former_story INTEGER REFERENCES stories;
-- `dated` with no more exactness than is known: a date, a time with no zone, or a time in UTC.
ALTER TABLE articles ADD known_time TEXT AS (CASE precision
    WHEN 'day' THEN date(dated, coalesce(utc_offset, 0) || ' minutes')
    WHEN 'local time' THEN substr(dated, 1, 19)
    ELSE dated
END);
-- The time by which it had certainly appeared, which decides who was first.
ALTER TABLE articles ADD latest_time TEXT AS (min(fetched, strftime(
    '%Y-%m-%dT%H:%M:%S+00:00', dated, CASE precision WHEN 'day' THEN 24 WHEN 'local time' THEN 12 ELSE 0 END || ' hours'
)));
CREATE INDEX articles_needing_clustering ON articles (id) WHERE needs_clustering;
CREATE INDEX expiring_articles ON articles (unavailable_after) WHERE unavailable_after NOTNULL;
CREATE INDEX withdrawn_articles ON articles (withdrawn) WHERE withdrawn NOTNULL;

UPDATE articles SET is_stub = 1 WHERE text = '';
UPDATE articles SET outlet = name FROM sources WHERE sources.url = source AND outlet != name;

ALTER TABLE images ADD fallbacks TEXT NOT NULL DEFAULT '[]';

-- Whether the story's versions were written from articles that have since changed.
ALTER TABLE stories ADD needs_rebuild INTEGER NOT NULL DEFAULT 0;
CREATE INDEX stories_needing_rebuild ON stories (id) WHERE needs_rebuild;

-- A date that only holds the story versions of old news is not issued, and has no pages.
ALTER TABLE editions ADD is_issued INTEGER NOT NULL DEFAULT 1;

-- A photo that is kept only for its labels cannot be found.
DROP TRIGGER photo_revised;
CREATE TRIGGER photo_revised AFTER UPDATE OF file, placeholder ON photos BEGIN
    DELETE FROM photo_revisions WHERE photo = new.id;
    INSERT INTO photo_revisions (photo)
    SELECT new.id WHERE NOT new.placeholder AND EXISTS (SELECT 1 FROM images WHERE photo = new.id);
END;

-- Runs name sources without user and password. The `rtrim` leaves what stands up to the authority's last "@".
UPDATE runs SET account = json_set(account, '$.source_errors', json((
    SELECT json_group_object(scheme || substr(rest, length(rtrim(authority, replace(authority, '@', ''))) + 1), value)
    FROM (
        SELECT *, substr(rest, 1, instr(rest || '/', '/') - 1) AS authority FROM (
            SELECT value, substr(key, 1, instr(key, '://') + 2) AS scheme, substr(key, instr(key, '://') + 3) AS rest
            FROM json_each(account, '$.source_errors')
        )
    )
))) WHERE account LIKE '%@%';

-- The article whose headline a version has. It is null in the versions of format 1.
ALTER TABLE story_versions ADD headline_article INTEGER;
-- {article: its `edits` then, or null while it is gone}: what the version was written from.
ALTER TABLE story_versions ADD articles TEXT NOT NULL DEFAULT '{}';
UPDATE story_versions SET articles = (
    SELECT json_group_object(articles.id, edits)
    FROM stories CROSS JOIN articles ON articles.story = coalesce(merged_into, stories.id)
    WHERE stories.id = story_versions.story AND articles.edition <= story_versions.edition
);

-- A story's section as it stood while the edition was the latest.
ALTER TABLE edition_stories ADD section TEXT;
ALTER TABLE edition_stories ADD confidence REAL;
UPDATE edition_stories SET (section, confidence) = (
    SELECT label, confidence FROM effective_labels WHERE item = CAST(story AS TEXT) AND task = 'section'
);

-- The country whose home section the labels and rules refer to.
CREATE TABLE site_country (code TEXT NOT NULL);
INSERT INTO site_country VALUES ('US');

-- What a home or World label was in the country where it was given.
CREATE TABLE moved_labels (
    id       INTEGER PRIMARY KEY REFERENCES labels ON DELETE CASCADE,
    country  TEXT NOT NULL,
    was_home INTEGER NOT NULL
);

-- The rules that decided for a former country's home section.
CREATE TABLE moved_rules (word TEXT PRIMARY KEY, country TEXT NOT NULL) WITHOUT ROWID;

-- The people, places and credits of each photo and article. `key` is equal for the spellings of one name.
CREATE TABLE names (
    item TEXT NOT NULL,  -- a photo's id, or "a" and an article's
    kind TEXT NOT NULL,  -- person, place, country, photographer or agency
    key  TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (item, kind, key)
) WITHOUT ROWID;
CREATE INDEX names_by_key ON names (kind, key);

-- The items whose names are yet to be found.
CREATE TABLE naming_queue (item TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER photo_needs_names AFTER INSERT ON photo_revisions BEGIN
    INSERT INTO naming_queue SELECT new.photo WHERE new.photo NOT IN naming_queue;
END;
CREATE TRIGGER photo_loses_names AFTER DELETE ON photos BEGIN
    DELETE FROM names WHERE item = old.id;
    DELETE FROM naming_queue WHERE item = old.id;
END;
CREATE TRIGGER article_needs_names AFTER INSERT ON articles BEGIN
    INSERT INTO naming_queue SELECT 'a' || new.id WHERE 'a' || new.id NOT IN naming_queue;
END;
CREATE TRIGGER changed_article_needs_names AFTER UPDATE OF title, summary, text ON articles
WHEN (old.title, old.summary, old.text) != (new.title, new.summary, new.text) BEGIN
    INSERT INTO naming_queue SELECT 'a' || new.id WHERE 'a' || new.id NOT IN naming_queue;
END;
CREATE TRIGGER article_loses_names AFTER DELETE ON articles BEGIN
    DELETE FROM names WHERE item = 'a' || old.id;
    DELETE FROM naming_queue WHERE item = 'a' || old.id;
END;
INSERT INTO naming_queue SELECT 'a' || id FROM articles UNION ALL SELECT photo FROM photo_revisions;

ALTER TABLE articles ADD detected_language TEXT;  -- from its text, once it is summarized; `language` is declared

ALTER TABLE images ADD added_names TEXT NOT NULL DEFAULT '';  -- those that the editor gave its photo, for search
CREATE TRIGGER image_loses_added_names AFTER UPDATE OF photo ON images
WHEN new.added_names != '' AND new.photo IS NOT old.photo BEGIN
    UPDATE images SET added_names = '' WHERE rowid = new.rowid;
END;

-- Word search. A document is an article, at position -1, or one of its images.
CREATE VIEW search_documents (article, position, heading, body, byline) AS
SELECT id, -1, title, text || char(10) || summary,
    coalesce((SELECT group_concat(value, ', ') FROM json_each(authors)), '') FROM articles
UNION ALL SELECT article, position, caption_or_alt, added_names, credit FROM images;

-- The indexes hold no text. A row's id is its article's, or for an image, article * 65536 + position.
DROP TRIGGER revision_added;
DROP TRIGGER revision_deleted;
DROP TABLE caption_words;
CREATE VIRTUAL TABLE article_words USING fts5 (heading, body, byline, spellings, content = '', tokenize = ascii);
CREATE VIRTUAL TABLE caption_words USING fts5 (heading, body, byline, spellings, content = '', tokenize = ascii);
CREATE INDEX articles_for_search ON articles (id, story, edition, withdrawn, dated, outlet, language, detected_language);

-- The documents that the indexes have yet to follow. Python splits their words, so triggers only queue them.
-- FTS5 deletes a row by its words, so a document that has been indexed waits here with its former text.
CREATE TABLE search_queue (
    article  INTEGER NOT NULL,
    position INTEGER NOT NULL,
    heading  TEXT,
    body     TEXT,
    byline   TEXT,
    PRIMARY KEY (article, position)
);
INSERT INTO search_queue (article, position) SELECT id, -1 FROM articles UNION ALL SELECT article, position FROM images;
CREATE TRIGGER article_needs_indexing AFTER INSERT ON articles BEGIN
    INSERT INTO search_queue (article, position) VALUES (new.id, -1) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER changed_article_needs_indexing BEFORE UPDATE OF title, summary, text, authors ON articles
WHEN (old.title, old.summary, old.text, old.authors) != (new.title, new.summary, new.text, new.authors) BEGIN
    INSERT INTO search_queue SELECT * FROM search_documents WHERE article = old.id AND position = -1
    ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER deleted_article_needs_indexing BEFORE DELETE ON articles BEGIN
    INSERT INTO search_queue SELECT * FROM search_documents WHERE article = old.id AND position = -1
    ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER image_needs_indexing AFTER INSERT ON images BEGIN
    INSERT INTO search_queue (article, position) VALUES (new.article, new.position) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER changed_image_needs_indexing BEFORE UPDATE OF caption, alt, credit, added_names ON images BEGIN
    INSERT INTO search_queue SELECT * FROM search_documents WHERE article = old.article AND position = old.position
    ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER deleted_image_needs_indexing BEFORE DELETE ON images BEGIN
    INSERT INTO search_queue SELECT * FROM search_documents WHERE article = old.article AND position = old.position
    ON CONFLICT DO NOTHING;
END;

-- When a label was accepted, if the editor has since handed it back to the model, which rejects it.
ALTER TABLE labels ADD formerly_accepted TEXT;

-- Who has voted for a suggestion. `voter` is a keyed hash that differs from one suggestion to the next.
CREATE TABLE votes (
    label INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
    voter TEXT NOT NULL,
    PRIMARY KEY (label, voter)
) WITHOUT ROWID;

-- Why a model's labels cannot show its overall accuracy; empty if they can.
ALTER TABLE models ADD label_bias TEXT NOT NULL DEFAULT '';
-- The sweeping change for which it was held back, and whether the editor declined that.
ALTER TABLE models ADD held_change TEXT NOT NULL DEFAULT 'null';
ALTER TABLE models ADD declined INTEGER NOT NULL DEFAULT 0;

CREATE INDEX labels_by_decision ON labels (decided);

-- Without it, the foreign key's check would scan the table for each article that is deleted.
CREATE INDEX addresses_by_article ON addresses (article);
