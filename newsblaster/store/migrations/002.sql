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
