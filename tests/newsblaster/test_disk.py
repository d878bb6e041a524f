import subprocess
from datetime import timedelta

import pytest

from newsblaster.site import paths
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.prune import prune_archive
from newsblaster.stages.publish import publish_site
from newsblaster.status import LOW_SPACE_PROBLEM, UNREACHABLE_LIMIT_PROBLEM, get_status
from newsblaster.store import disk
from pipeline.progress import silent
from tests.newsblaster.site.newsroom import open_newsroom
from tests.newsblaster.site.reader import faults, text


@pytest.fixture
def room(tmp_path):
    with open_newsroom(tmp_path) as opened:
        yield opened


def run(room, *stages):
    context = RunContext(room.config, room.archive, room.now, silent, RunStats())
    for stage in stages:
        stage(context)
    return context.stats


def get_usage(room):
    return disk.get_usage(room.config, room.archive, room.now)


def du(room):
    lines = subprocess.check_output(["du", "-skc", room.config.data, room.output], text=True).splitlines()
    return pytest.approx(
        int(lines[-1].split()[0]) * 1024, abs=70_000
    )  # the manifest's index while it is open


def test_the_usage_is_what_du_counts_and_pages_are_not_walked_for_it(room, monkeypatch):
    first = room.story(shows=[room.photo() for _ in range(15)])
    room.compose()
    run(room, publish_site)
    room.remove_story(first)
    room.story(shows=[room.photo() for _ in range(15)])
    room.publish()
    (room.output / "mine.bin").write_bytes(b"x" * 500_000)
    walked, scandir = [], disk.os.scandir
    monkeypatch.setattr(disk.os, "scandir", lambda path: walked.append(str(path)) or scandir(path))
    assert get_usage(room).total == du(room)
    assert not [path for path in walked if "/output/photo" in path or "/data/photos/" in path]
    (room.config.data / "site.sqlite3").unlink()
    assert get_usage(room).total == du(room)


def test_pruning_counts_the_site_and_leaves_alone_a_limit_that_it_cannot_reach(room):
    for _ in range(10):
        room.story(shows=[photo := room.photo()])
        file = room.archive.value("SELECT file FROM photos WHERE id = ?", photo)
        room.archive.thumbnail(file, "large").write_bytes(b"x" * 500_000)
        room.compose()
        room.now += timedelta(days=3)
    run(room, publish_site)

    room.configure("[archive]\nmax_gigabytes = 0.001\n")
    assert run(room, prune_archive).pruned == 0
    assert UNREACHABLE_LIMIT_PROBLEM in get_status(room.config, room.archive, room.now).problems

    usage = get_usage(room)
    limit = usage.total - usage.reusable - 2_000_000
    room.configure(f"[archive]\nmax_gigabytes = {limit / disk.GIGABYTE}\n")
    assert 3 <= run(room, prune_archive, publish_site).pruned <= 4
    assert get_usage(room).total - get_usage(room).reusable <= limit
    (room.output / disk.STAGING).mkdir()
    (room.output / disk.STAGING / "left by a killed build").write_bytes(b"x" * 1_000_000)
    assert run(room, prune_archive).pruned == 0


def test_on_a_full_disk_pages_go_but_none_comes_until_there_is_room(room):
    removed, developed = room.story(), room.story()
    room.night()
    room.configure("[archive]\nmin_free_gigabytes = 1e9\n")
    room.remove_story(removed)
    room.tell(room.report(developed, shows=[photo := room.photo()]))
    new = room.story(title="Zeppelin lands")
    run(room, publish_site)
    absent = paths.story(removed), paths.story(new), paths.photo(photo), paths.edition(room.today)
    assert not [path for path in absent if (room.output / path).exists()]
    assert not faults(room.output)
    assert LOW_SPACE_PROBLEM in get_status(room.config, room.archive, room.now).problems

    room.configure("")
    run(room, publish_site)
    assert "Zeppelin lands" in text(room.output, paths.FRONT)
    assert (room.output / paths.photo(photo)).exists()
    assert not faults(room.output)
