"""Nothing that goes wrong in a run loses an article or a photo, or leaves a broken site."""

import os
import resource
import signal
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import psutil
import pytest
from skimage import data

from newsblaster.config import load_config
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from newsblaster.store import exports
from newsblaster.store.archive import MIGRATIONS, open_archive
from tests.commands import COMMAND
from tests.loopback import Reply
from tests.newsblaster.publisher import jpeg
from tests.newsblaster.site.reader import faults


def kills(installation, most, command):
    arguments = [sys.executable, "-m", "tests.newsblaster.doomed", installation.folder, str(most), command]
    return int(subprocess.check_output(arguments, cwd=Path(__file__).parents[2]))


def run(installation):
    config = load_config(installation.folder / "config.toml")
    run_command(config, "run", RunStats())
    assert not faults(config.output)
    with open_archive(config.data) as archive:
        sections = {story["id"]: story["section"] for story in exports.export_stories(archive)}
        filed = {photo["id"] for photo in exports.export_photos(archive) if photo["labels"]}
        return {
            (row["title"], sections[row["story"]], sum(image["photo"] in filed for image in row["images"]))
            for row in exports.export_articles(archive)
        }


@pytest.fixture
def second_night(empty, publisher):
    """Gives what the archive must hold in the end."""
    publisher.report("rates")
    run(empty)
    publisher.routes["/a.jpg"] = jpeg(data.camera()[..., None].repeat(3, axis=2))
    publisher.report("cup", "/a.jpg", "A cameraman films the final.")
    return {
        ("Central bank raises interest rates", "finance", 0),
        ("Rovers win the cup on penalties", "sports", 1),
    }


def test_kills_all_through_a_cycle(empty, second_night):
    assert 4 <= kills(empty, 20, "run") < 20
    assert run(empty) == second_night


def test_a_kill_during_a_migration(empty, publisher):
    assert kills(empty, 1, "crawl") == 1
    with open_archive(empty.folder / "data") as archive:
        assert archive.value("PRAGMA user_version") == len(MIGRATIONS)
        assert exports.count_totals(archive)["articles"] == 0


def test_a_full_disk(empty, second_night):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (60_000, 60_000))
    assert "is the disk full?" in empty.call("run", status=1, preexec_fn=limit).stderr
    assert not faults(empty.folder / "output")
    assert run(empty) == second_night


@pytest.mark.parametrize(
    ("command", "stop"), [(["run"], signal.SIGINT), (["serve", "--port", "0"], signal.SIGTERM)]
)
def test_a_stop_leaves_no_child(empty, publisher, command, stop):
    asked = threading.Event()
    publisher.routes["/feed"] = lambda hit: (asked.set(), publisher.closed.wait(), Reply())[-1]
    heeding = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with psutil.Popen(
        [*COMMAND, *command], cwd=empty.folder, stderr=subprocess.PIPE, text=True, preexec_fn=heeding
    ) as process:
        assert asked.wait(60)
        children = process.children(recursive=True)
        os.kill(process.pid, stop)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert children
    assert not any(child.is_running() for child in children)
