"""What is written when, and that the site is whole at every instant."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from newsblaster.errors import ArchiveError
from newsblaster.site import pagination, paths, publish
from newsblaster.site.staging import STUB_PAGE
from newsblaster.store import changes, photos, stories
from newsblaster.store.archive import open_archive
from tests.newsblaster.site.newsroom import Newsroom, thumbnails
from tests.newsblaster.site.reader import contents, faults, text, tiles


class KilledError(Exception):
    pass


def watch_files(monkeypatch, after_each):
    """Calls back whenever a file of the site has been replaced or deleted."""
    for real in Path.replace, Path.unlink:

        def watched(path, *arguments, act=real, **options):
            act(path, *arguments, **options)
            after_each()

        monkeypatch.setattr(Path, real.__name__, watched)


def changed(before, after):
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def prepare_second_run(room):
    """Publishes one run, and leaves a second pending that adds and removes pages that link each other."""
    old_photo = room.photo()
    old = room.story(shows=[old_photo], outlet="Gone")
    room.story(title="Stays")
    room.night()
    room.remove_story(old)
    new_photo = room.photo(event="crime")
    room.story(shows=[new_photo], outlet="New")
    room.compose()
    return new_photo


def test_no_link_is_dead_at_any_instant(room, monkeypatch):
    prepare_second_run(room)
    steps = []
    watch_files(monkeypatch, lambda: steps.append(faults(room.output)))
    room.publish()
    assert len(steps) > 50
    assert not any(steps)
    assert not (room.output / "story/1.html").exists()
    assert not (room.output / "photos/by-outlet/gone").exists()


@pytest.mark.parametrize("steps", [1, 20, 45, 75])
def test_after_a_kill_the_next_run_finishes_even_if_the_archive_has_moved_on(room, monkeypatch, steps):
    photo = prepare_second_run(room)
    left = iter(range(steps))

    def die():
        if next(left, None) is None:
            raise KilledError

    with monkeypatch.context() as patch, pytest.raises(KilledError):  # noqa: PT012
        watch_files(patch, die)
        room.publish()
    assert not faults(room.output)

    room.remove_photo(photo)
    room.publish()
    assert not faults(room.output)
    assert not [
        path for path, content in contents(room.output).items() if photo in path or content == STUB_PAGE
    ]
    assert not (room.output / ".staging").exists()


def test_publishing_changes_gives_the_site_that_publishing_everything_would(room, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_SIZE", 4)
    rng, story_ids, photo_ids = random.Random(4), [], []

    def new_story():
        photo_ids.append(room.photo())
        story_ids.append(room.story(shows={photo_ids[-1], rng.choice(photo_ids)}, outlet=rng.choice("ABC")))

    def merge():
        survivor, retired = sorted(rng.sample(story_ids, 2))
        story_ids.remove(retired)
        stories.merge(room.archive, retired, survivor)
        room.publish()
        room.tell(survivor)

    def follow():
        earlier, later = sorted(rng.sample(story_ids, 2))
        stories.set_predecessor(room.archive, later, earlier)
        room.tell(later)

    events = [
        new_story,
        merge,
        follow,
        lambda: room.tell(room.report(rng.choice(story_ids), "Later", "D", [rng.choice(photo_ids)])),
        lambda: room.label(rng.choice(photo_ids), "event", rng.choice(["crime", "politics"])),
        lambda: room.label(rng.choice(story_ids), "section", rng.choice(["us", "sports"])),
        lambda: room.remove_photo(photo_ids.pop(rng.randrange(len(photo_ids)))),
        lambda: room.remove_story(story_ids.pop(rng.randrange(len(story_ids)))),
    ]
    for _ in range(3):
        for _ in range(6):
            new_story()
        for event in rng.sample(events, len(events)):
            event()
            if rng.random() < 0.3:
                room.publish()
        room.night()

    def all_but_search():
        return {path: content for path, content in contents(room.output).items() if "search/" not in path}

    step_by_step = all_but_search()
    assert not faults(room.output)
    shutil.rmtree(room.output)
    room.publish()
    assert changed(step_by_step, all_but_search()) == {paths.STAMP}


def test_a_label_rewrites_only_what_shows_it(room):
    photo = room.photo()
    room.story(shows=[photo])
    room.story(shows=[room.photo()])
    room.night()
    before = contents(room.output)
    room.label(photo, "event", "crime")
    room.publish()
    assert {path for path in changed(before, contents(room.output)) if not path.startswith("photos/")} == {
        paths.photo(photo),
        paths.STAMP,
    }
    assert tiles(room.output, paths.grid("event/crime")) == [photo]
    assert photo not in tiles(room.output, paths.grid("disaster/wreckage"))
    assert not changes.get_pending(room.archive).photos


def test_with_nothing_new_nothing_is_written_or_imported(room):
    room.story(shows=[room.photo()])
    room.night()
    script = f"""
import sys, pathlib
from newsblaster.config import load_config
from newsblaster.site import publish
from newsblaster.store.archive import open_archive
config = load_config(pathlib.Path({str(room.config.path)!r}))
with open_archive(config.data) as archive:
    print(publish(config, archive), {{"jinja2", "numpy", "PIL"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0 set()"


def test_midway_through_a_run_only_what_is_summarized_and_classified_is_shown(room):
    summarized = room.story(title="Summarized")
    room.night()
    room.report(summarized, title="Not yet summarized")
    unclassified = room.story(section=None, shows=[photo := room.photo()])
    ready = room.story(title="Ready")
    room.publish()
    assert "Not yet summarized" not in text(room.output, paths.story(summarized))
    assert not (room.output / paths.story(unclassified)).exists()
    assert not (room.output / paths.photo(photo)).exists()
    assert not faults(room.output)

    room.night()
    assert b"editions/2024-03-02/index.html" in (room.output / paths.story(ready)).read_bytes()


def test_a_merge_into_a_story_that_is_not_yet_summarized_breaks_nothing(room):
    retired = room.story(shows=[photo := room.photo()])
    room.night()
    stories.merge(room.archive, retired, survivor := room.report())
    room.publish()
    assert not faults(room.output)
    room.tell(survivor)
    room.night()
    assert tiles(room.output, paths.grid()) == [photo]
    assert (room.output / paths.story(retired)).exists()
    assert not faults(room.output)


def test_what_a_run_commits_meanwhile_is_left_for_next_time(room):
    story = room.story()
    room.compose()

    def relabel(*_):
        with open_archive(room.config.data) as other:
            Newsroom(room.config, other).label(story, "section", "sports")

    publish(room.config, room.archive, relabel)
    assert text(room.output, paths.story(story), "//*[@class='category']") == "World"
    room.publish()
    assert text(room.output, paths.story(story), "//*[@class='category']") == "Sports"


def test_a_placeholder_leaves_and_the_users_files_stay(room):
    photo = room.photo()
    for _ in range(4):
        room.story(shows=[photo], caption="")
    room.night()
    mine = [room.output / name for name in ("CNAME", "photo/mine.html", "photos/by-outlet/gazette/mine.txt")]
    for file in mine:
        file.write_text("<html></html>")
    assert photos.mark_placeholders(room.archive, room.now)
    room.publish()
    assert not [path for path, content in contents(room.output).items() if photo.encode() in content]
    assert not list(room.output.rglob(f"{photo}*"))
    assert all(file.exists() for file in mine)


def test_a_better_copy_replaces_the_thumbnails(room):
    photo = room.photo(width=300, height=200)
    story = room.story(shows=[photo])
    room.night()
    photos.keep_if_better(room.archive, photo, better := thumbnails("better", 1600, 900))
    photos.mark_changed(room.archive, photo)
    room.publish()
    assert (room.output / paths.picture(photo, "large")).read_bytes() == better.large
    for path in paths.FRONT, paths.story(story), paths.grid():
        assert b'width="1600"' in (room.output / path).read_bytes()


def test_a_photo_whose_file_is_lost_costs_only_itself(room):
    story = room.story(shows=[room.photo()])
    shutil.rmtree(room.config.data / "photos")
    room.night()
    assert "Levee breaks" in text(room.output, paths.story(story))
    assert not faults(room.output)


def test_a_damaged_manifest_is_named_and_can_be_deleted(room):
    room.story()
    room.night()
    manifest = room.config.data / "site.sqlite3"
    manifest.write_bytes(b"damaged" * 1000)
    with pytest.raises(ArchiveError, match="delete it"):
        room.publish()
    manifest.unlink()
    room.story(title="Afterwards")
    room.night()
    assert "Afterwards" in text(room.output, paths.FRONT)
    assert not faults(room.output)
