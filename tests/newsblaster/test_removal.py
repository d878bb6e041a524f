"""What removals, merges and backups leave behind, in an archive of made-up news."""

import gzip
from datetime import timedelta

import pytest
from filelock import Timeout

from crawler.extract import ArticleImage
from crawler.records import ArticleFound, ArticleLink, CrawledArticle, PhotoSkipped
from newsblaster import labelling
from newsblaster.errors import InputError
from newsblaster.stages import remove
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.store import (
    articles,
    deletion,
    found_articles,
    frontier,
    labels,
    photos,
    sources,
    stories,
    story_versions,
)
from newsblaster.store.backups import copy_archive
from newsblaster.store.manifest.database import open_manifest
from newsblaster.store.vectors import StoredVectorCache
from pipeline.files import content_key
from pipeline.progress import silent
from tests.newsblaster.site.newsroom import open_newsroom, thumbnails
from tests.newsblaster.site.reader import faults


@pytest.fixture
def room(tmp_path):
    with open_newsroom(tmp_path) as opened:
        yield opened


def remove_titled(room, title, progress=silent):
    ids = room.archive.column("SELECT id FROM articles WHERE title = ?", title)
    remove.remove_articles(RunContext(room.config, room.archive, room.now, progress, RunStats()), ids)


def test_a_removal_that_is_stopped_leaves_whole_stories(room, monkeypatch):
    def stop_after_one(_, done, total):
        if done:
            raise KeyboardInterrupt

    for _ in range(2):
        room.tell(room.report(room.story(title="Fair"), "Libel"))
    room.night()
    monkeypatch.setattr(remove, "BATCH_SIZE", 1)
    with pytest.raises(KeyboardInterrupt):
        remove_titled(room, "Libel", stop_after_one)
    assert room.archive.column("SELECT title FROM summarized_stories ORDER BY id") == ["Fair", "Libel"]
    remove_titled(room, "Libel")
    assert room.archive.column("SELECT title FROM summarized_stories") == ["Fair", "Fair"]


@pytest.mark.parametrize("same_story", [True, False])
def test_a_removed_articles_words_leave_the_search_index_though_its_pages_stay(room, same_story):
    def indexed():
        return b" ".join(gzip.decompress(file.read_bytes()) for file in room.output.rglob("*.pf_fragment"))

    shown = [] if same_story else [room.photo()]
    first = room.story(shows=shown)
    room.tell(room.report(first if same_story else None, "Libel", shows=shown, caption="Libel."))
    room.night(days_on=0)
    assert b"libel" in indexed()
    remove_titled(room, "Libel")
    room.publish()
    assert b"libel" not in indexed()


@pytest.mark.parametrize(("removed", "is_kept"), [("First", False), ("Unquoted", True), ("Headline", False)])
def test_a_past_version_is_written_again_only_if_it_quotes_the_removed_article(room, removed, is_kept):
    story = room.report(title="First")
    for title in "Second", "Third", "Unquoted", "Headline":
        room.report(story, title)
    [before] = story_versions.get_all(room.archive, room.tell(story))
    room.compose()
    room.now += timedelta(days=1)
    room.story()
    remove_titled(room, removed)
    [after] = story_versions.get_all(room.archive, story)
    assert ((after.title, after.summary) == (before.title, before.summary)) == is_kept
    assert after.title != removed
    assert all(after.articles[cited["article"]] is not None for cited in after.summary)


def test_deleting_an_article_scans_no_table(room):
    plan = room.archive.db.execute("EXPLAIN QUERY PLAN DELETE FROM articles WHERE id = 1")
    assert [step["detail"] for step in plan if "SCAN" in step["detail"]] == []


def test_a_story_that_a_stopped_run_left_unsummarized_still_gets_its_edition(room):
    room.story(title="Old")
    room.night()
    story = room.report(room.report(title="Fair"), "Libel")
    remove_titled(room, "Libel")
    room.compose()
    assert room.archive.column("SELECT edition FROM edition_stories WHERE story = ?", story) == [room.today]


def test_no_edition_links_to_one_that_has_gone(room):
    for title in "Old", "New":
        room.story(title=title)
        room.night(days_on=5)
    remove_titled(room, "Old")
    room.publish()
    assert not faults(room.output)


def test_a_removed_story_takes_no_label(room):
    story = room.story(title="Gone")
    remove_titled(room, "Gone")
    with pytest.raises(InputError, match="no story"):
        labelling.validate_label(room.archive, room.config.tasks, str(story), "section", "world")


def test_a_replaced_thumbnail_leaves_no_vector(room):
    photo = room.photo(width=300, height=200)
    StoredVectorCache(room.archive).put("model", {room.archive.value("SELECT file FROM photos"): b"vector"})
    photos.keep_if_better(room.archive, photo, thumbnails("better", 1600, 900))
    assert not room.archive.column("SELECT key FROM vectors")


def test_a_removed_photo_leaves_no_file_vector_or_later_caption(room):
    archive, photo = room.archive, room.photo()
    room.story(shows=[photo], caption="Private.")
    StoredVectorCache(archive).put("model", {content_key(b"Private."): b"vector"})
    file, url, source = archive.db.execute(
        "SELECT file, images.url, source FROM photos, images, articles"
    ).fetchone()
    strays = archive.folder / f"damaged/{file}-small.webp", archive.folder / "search/m-1-1.index"
    for stray in strays:
        stray.parent.mkdir()
        stray.touch()
    room.night()
    deletion.ban_photos(archive, [photo])
    remove.purge_deleted(archive)
    room.publish()
    assert b"private" not in b"".join(archive.column("SELECT block FROM caption_words_data"))
    with open_manifest(archive.folder) as manifest:
        assert photo not in "".join(manifest.db.iterdump())
    assert not any(stray.exists() for stray in strays)
    assert not archive.column("SELECT key FROM vectors")

    again, copy = (ArticleImage(url=address, caption="Private.") for address in (url, f"{url}/copy"))
    later = CrawledArticle("later", "later", "Later", room.now - timedelta(hours=1), images=(again, copy))
    found_articles.save(archive, ArticleFound(ArticleLink("later", "later", source), later), room.now)
    frontier.skip_image(archive, PhotoSkipped(copy.url, deletion.REMOVED))
    assert archive.column("SELECT caption FROM images") == [""] * 3


def test_an_outlet_goes_with_its_links_and_what_it_ran_under_a_former_name(room):
    archive = room.archive
    room.story(outlet="Old name")
    [url] = archive.column("SELECT url FROM sources")
    sources.register(archive, url, "New name", "")
    frontier.add_links(archive, [ArticleLink("next", "next", url)])
    room.story(outlet="Another")
    deletion.delete_articles(
        archive, articles.get_ids_by_outlet(archive, ["New name"], [url]), deletion.REMOVED
    )
    deletion.delete_sources(archive, [url])
    assert sources.get_outlet_names(archive) == archive.column("SELECT name FROM sources") == ["Another"]


def test_no_thumbnail_is_deleted_while_a_backup_is_made(room, tmp_path):
    def try_to_delete(*_):
        with pytest.raises(Timeout):
            photos.deletion_lock(room.archive).acquire(blocking=False)

    room.photo()
    copy_archive(room.archive, tmp_path / "copy", try_to_delete)
    assert len(list(tmp_path.glob("copy/photos/*/*.webp"))) == 2


def test_the_same_suggestion_for_merged_stories_becomes_one(room):
    survivor, retired = room.story(), room.story()
    for story in survivor, retired:
        labels.suggest(room.archive, str(story), "section", "sports", votes=2)
    stories.merge(room.archive, retired, survivor)
    assert [(label.item, label.votes) for label in labels.get_all(room.archive)] == [(str(survivor), 4)]
