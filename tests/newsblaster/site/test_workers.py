"""A build in several processes gives the site that one process would."""

import shutil

from joblib import parallel_config

from newsblaster.site import paths, publish, workers
from newsblaster.store.archive import open_archive
from newsblaster.store.manifest.database import BuildTarget
from tests.newsblaster.site.newsroom import Newsroom
from tests.newsblaster.site.reader import contents, faults, text


def use_two_jobs(monkeypatch, split=workers._split):
    monkeypatch.setattr(workers, "TARGETS_PER_JOB", 1)
    monkeypatch.setattr(workers, "_split", lambda targets, _: split(targets, 2))


def test_workers_write_the_same_site(room, monkeypatch):
    for outlet in "ABC":
        room.story(shows=[room.photo()], outlet=outlet)
    room.night()
    alone = contents(room.output)
    shutil.rmtree(room.output)
    use_two_jobs(monkeypatch)
    room.publish()
    together = contents(room.output)
    assert together | {paths.STAMP: b""} == alone | {paths.STAMP: b""}
    assert not faults(room.output)


def test_workers_leave_the_build_to_its_snapshot_if_the_archive_has_moved_on(room, monkeypatch):
    story = room.story()
    room.compose()

    def relabel_and_map(function, jobs, real=workers.map_in_processes):
        with open_archive(room.config.data) as other:
            Newsroom(room.config, other).label(story, "section", "sports")
        return real(function, jobs)

    use_two_jobs(monkeypatch)
    monkeypatch.setattr(workers, "map_in_processes", relabel_and_map)
    with parallel_config("sequential"):
        publish(room.config, room.archive)
    assert text(room.output, paths.story(story), "//*[@class='category']") == "World"


def test_jobs_share_each_kind_and_end_with_the_front_page():
    targets = [*(BuildTarget("story", str(n)) for n in range(7)), BuildTarget("front page")]
    assert workers._split(targets, 3) == [targets[:2], targets[2:4], targets[4:]]
