import shutil

import pytest

from newsblaster.errors import InputError
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.site import check_output, paths, publish
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from newsblaster.store import runs
from newsblaster.store.archive import open_archive
from tests.newsblaster.site.reader import contents, faults

MINE = b"<!doctype html><html><p>Mine</p></html>"


def put(output, path):
    (output / path).parent.mkdir(parents=True, exist_ok=True)
    (output / path).write_bytes(MINE)


def assert_run_and_server_refuse(room, message):
    with pytest.raises(InputError, match=message):
        run_command(room.config, "build", RunStats())
    assert not runs.get_recent(room.archive, 1)
    with pytest.raises(InputError, match=message):
        create_app(Backend(room.config, print))


def test_restoring_an_older_archive_leaves_no_orphans_and_keeps_the_users_files(room, tmp_path):
    room.story(shows=[room.photo()])
    room.night()
    before = contents(room.output)
    shutil.copytree(room.config.data, older := tmp_path / "older")
    room.story(title="Zeppelin lands", outlet="Later", shows=[room.photo()])
    room.night()
    mine = "CNAME", "story/77.html", "photos/mine.html", "search/0/notes.txt", "sections/mine.xml"
    for path in mine:
        put(room.output, path)

    for _ in "with the older manifest", "with none":
        shutil.rmtree(room.config.data)
        shutil.copytree(older, room.config.data)
        (older / "site.sqlite3").unlink(missing_ok=True)
        check_output(room.config)
        with open_archive(room.config.data) as archive:
            publish(room.config, archive)
        assert contents(room.output) | {paths.STAMP: b""} == before | dict.fromkeys(mine, MINE) | {
            paths.STAMP: b""
        }


@pytest.mark.parametrize("path", [paths.FRONT, "feed.xml", "assets/site.css"])
def test_a_users_file_is_refused_before_any_work(room, path):
    put(room.output, path)
    assert_run_and_server_refuse(room, f"overwrite .*{path}")


def test_a_users_file_in_the_way_of_a_later_page_is_refused_until_it_is_moved(room):
    room.story()
    room.night()
    room.story(shows=[room.photo()])
    room.compose()
    for path in paths.story(2), "pictures", paths.FRONT:
        put(room.output, path)
        before = contents(room.output)
        with pytest.raises(InputError, match=f"overwrite .*{path}"):
            room.publish()
        assert contents(room.output) == before
        (room.output / path).unlink()
    room.publish()
    assert not faults(room.output)


@pytest.mark.parametrize("target", ["data", "data/not-yet", "."])
def test_an_output_that_overlaps_the_archive_or_the_config_is_refused(room, target):
    room.output.symlink_to(target)
    assert_run_and_server_refuse(room, "a folder of its own")


def test_pages_of_a_users_template_are_the_sites_own_even_without_the_manifest(room):
    put(room.config.path.parent / "templates", "front.html")
    room.configure('[site]\ntemplates = "templates"\n')
    room.story()
    room.night()
    (room.config.data / "site.sqlite3").unlink()
    (room.config.templates / "front.html").write_text("Changed")
    put(room.output, "photos/about.html")
    check_output(room.config)
    room.publish()
    assert (room.output / paths.FRONT).read_text() == "Changed"
    assert (room.output / "photos/about.html").read_bytes() == MINE
    room.configure("")
    check_output(room.config)
    room.publish()
    assert "Levee breaks" in (room.output / paths.FRONT).read_text()
