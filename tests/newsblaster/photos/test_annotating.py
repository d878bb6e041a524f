"""The stage that gives photos their keywords."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from newsblaster import labelling
from newsblaster.errors import InputError
from newsblaster.labelling import ProposedLabel
from newsblaster.site import paths, publish
from newsblaster.stages import archive_annotator
from newsblaster.stages.classify import classify_items
from newsblaster.stages.remove import remove_articles
from newsblaster.store import (
    annotations,
    deletion,
    editions,
    exports,
    file_photos,
    keywords,
    photo_themes,
    photos,
)
from tests.newsblaster.site.reader import faults


def words(archive, photo):
    return [keyword.word for keyword in keywords.get_effective(archive, photo)]


def keep_only(archive, kept):
    deletion.ban_photos(archive, set(archive.column("SELECT id FROM photos")) - set(kept))


def make_new(archive, *ids):
    for photo in ids:
        file = archive.value("UPDATE photos SET file = file WHERE id = ? RETURNING file", photo)
        archive.db.execute("DELETE FROM vectors WHERE key = ?", (file,))
        annotations.delete(archive, photo)
        photos.mark_changed(archive, photo)


def test_the_demo_has_keywords_regions_and_themes(archive, photo_of):
    exported = {row["id"]: row["keywords"] for row in exports.export_photos(archive)}
    assert exported[photo_of("tabby cat")][0] == "cat"
    # This region is far from the thresholds, which matters because processors differ in their arithmetic.
    assert "boat" in annotations.get_regions(archive, photo_of("stranded flood victims")).words
    themes = photo_themes.get_by_edition(archive, archive.value("SELECT max(date) FROM editions"))
    assert any({photo_of("turn a hose"), photo_of("Flames and smoke")} <= set(t.photos) for t in themes)


def test_with_nothing_new_it_writes_nothing_and_loads_nothing_heavy(config):
    probe = f"""
import sys, pathlib
from newsblaster.config import load_config
from newsblaster.stages.annotate import annotate_photos
from newsblaster.stages.context import RunContext
from newsblaster.store.archive import open_archive
config = load_config(pathlib.Path({str(config.path)!r}))
with open_archive(config.data) as archive:
    annotate_photos(RunContext(config, archive, None, None, None))
    print(archive.db.total_changes, {{"numpy", "PIL"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "0 set()\n"


def test_a_photo_is_encoded_once_and_a_bad_one_stops_nothing(config, archive, annotate, encoded, photo_of):
    cat, damaged, missing = new = [photo_of(about) for about in ("tabby cat", "dahlia", "espresso")]
    make_new(archive, *new)
    files = [archive.value("SELECT file FROM photos WHERE id = ?", photo) for photo in new]
    good, cut, gone = (archive.thumbnail(file, "small") for file in files)
    cut.write_bytes(cut.read_bytes()[:200])
    gone.unlink()

    context = annotate()
    classify_items(context)
    publish(config, archive)
    archive.db.execute("UPDATE images SET caption = 'A cat on a sofa.' WHERE photo = ?", (cat,))
    assert not annotate().stats.skipped

    assert encoded == [good]
    assert (words(archive, cat)[0], words(archive, damaged), words(archive, missing)) == ("cat", [], [])
    assert "sofa" in annotations.get_caption_terms(archive, cat).words
    assert context.stats.skipped == {"photos: a thumbnail that is missing or damaged": 2}
    assert (config.data / photos.DAMAGED_FOLDER / cut.name).exists()
    assert not faults(config.output)


def test_a_stopped_run_keeps_its_batches(archive, annotate, encoded, photo_of, monkeypatch):
    make_new(archive, first := photo_of("tabby cat"), second := photo_of("dahlia"))
    monkeypatch.setattr("newsblaster.stages.annotate_batches.BATCH_SIZE", 1)

    def interrupt(activity, done, total):
        if (activity, done) == ("Finding keywords", 1):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        annotate(progress=interrupt)
    assert words(archive, first)
    assert not words(archive, second)
    annotate()
    assert words(archive, second)
    assert len(encoded) == 2


def test_photos_wait_for_an_image_model_and_follow_the_config(archive, annotate, configure, photo_of):
    keep_only(archive, [cat := photo_of("tabby cat")])
    make_new(archive, cat)
    annotate(configure('[models]\nimage = "none"'))
    assert not words(archive, cat)
    annotate(configure(""))
    assert words(archive, cat)
    annotate(configure("[keywords]\noptions = { threshold = 0.999 }"))
    assert not words(archive, cat)


def test_a_classic_method_learns_only_what_can_be_seen(archive, annotate, configure, photo_of, monkeypatch):
    keep_only(archive, kept := [photo_of(about) for about in ("tabby cat", "dahlia", "espresso")])
    archive.db.execute("UPDATE images SET caption = 'A muslim with a dog.' WHERE photo NOTNULL")
    monkeypatch.setattr(archive_annotator, "MIN_CLASSIC_TRAINING_PHOTOS", 3)
    annotate(configure('[keywords]\nmethod = "CRM"'))
    assert [words(archive, photo) for photo in kept] == [["dog"]] * 3


@pytest.mark.parametrize(
    ("setting", "message"), [('method = "mbr"', 'Did you mean "mbrm"'), ("options = { k = 2 }", "threshold")]
)
def test_a_wrong_setting_is_named(configure, setting, message):
    with pytest.raises(InputError, match=message):
        configure(f"[keywords]\n{setting}")


def test_a_correction_reaches_a_like_photo_and_can_be_taken_back(config, archive, annotate, photo_of):
    cat, twin = photo_of("tabby cat"), photo_of("dahlia")
    file = archive.value("SELECT file FROM photos WHERE id = ?", cat)
    archive.db.execute("UPDATE photos SET file = ? WHERE id = ?", (file, twin))
    annotate()
    assert "cat" in words(archive, twin)
    numbers = labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(cat, keywords.WRONG, "cat")])
    annotate()
    assert "cat" not in words(archive, cat) + words(archive, twin)
    labelling.reject_suggestions(archive, config.tasks, numbers)
    annotate()
    assert "cat" in words(archive, cat)
    assert "cat" in words(archive, twin)


def test_a_file_photo_is_offered_and_goes_with_its_photo_or_story(config, archive, annotate, photo_of):
    story, edition = archive.db.execute(
        "SELECT id, edition FROM summarized_stories WHERE title GLOB '*Bank*'"
    ).fetchone()
    query = "UPDATE story_versions SET title = 'Tabby cats make good pets', summary = '[]' WHERE story = ?"
    archive.db.execute(query, (story,))
    editions.reopen(archive, edition, datetime.now(UTC))
    annotate()
    publish(config, archive)
    offered, themed = photo_of("tabby cat"), archive.value("SELECT photo FROM theme_photos")
    assert file_photos.get_by_story(archive, story) == [offered]
    assert offered in (config.output / paths.story(story)).read_text()

    deletion.ban_photos(archive, [offered, themed])
    publish(config, archive)
    assert not faults(config.output)
    assert offered not in (config.output / paths.story(story)).read_text()
    for table in "annotations", "photo_revisions", "file_photos", "theme_photos":
        assert not archive.column(f"SELECT photo FROM {table} WHERE photo IN (?, ?)", offered, themed)

    file_photos.save(archive, story, archive.column("SELECT id FROM photos LIMIT 1"))
    remove_articles(annotate(), archive.column("SELECT id FROM articles WHERE story = ?", story))
    assert not file_photos.get_by_story(archive, story)


def test_a_promotions_photo_is_in_no_theme_and_is_no_file_photo(config, archive, annotate, photo_of):
    story, edition = archive.db.execute(
        "SELECT id, edition FROM summarized_stories WHERE title GLOB '*Bank*'"
    ).fetchone()
    query = "UPDATE story_versions SET title = 'Tabby cats make good pets', summary = '[]' WHERE story = ?"
    archive.db.execute(query, (story,))
    promoted = photo_of("tabby cat"), photo_of("turn a hose")
    articles = archive.column("SELECT DISTINCT article FROM images WHERE photo IN (?, ?)", *promoted)
    labels = [ProposedLabel(f"a{article}", "genre", "promotion") for article in articles]
    labelling.add_editor_labels(archive, config.tasks, labels)
    editions.reopen(archive, edition, datetime.now(UTC))
    annotate()
    themed = {photo for theme in photo_themes.get_by_edition(archive, edition) for photo in theme.photos}
    assert themed.isdisjoint(promoted)
    assert not file_photos.get_by_story(archive, story)
