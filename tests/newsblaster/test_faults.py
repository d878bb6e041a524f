"""Nothing that goes wrong in a run loses an article or a photo, or leaves a broken site."""

import os
import resource
import signal
import subprocess
import threading
from functools import partial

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
from tests.newsblaster.kill_at_commits import count_kills
from tests.newsblaster.publisher import jpeg
from tests.newsblaster.site.reader import faults


def run(installation):
    config = load_config(installation.folder / "config.toml")
    run_command(config, "run", RunStats())
    assert not faults(config.output)
    with open_archive(config.data) as archive:
        sections = {story["id"]: story["section"] for story in exports.export_stories(archive)}
        classified = {photo["id"] for photo in exports.export_photos(archive) if photo["labels"]}
        return {
            (
                row["title"],
                sections[row["story"]],
                sum(image["photo"] in classified for image in row["images"]),
            )
            for row in exports.export_articles(archive)
        }


@pytest.fixture
def expected_articles(empty, publisher):
    """Runs once, publishes one more article, and returns what the archive must hold after a second run."""
    publisher.report("rates")
    run(empty)
    publisher.routes["/a.jpg"] = jpeg(data.camera()[..., None].repeat(3, axis=2))
    publisher.report("cup", "/a.jpg", "A cameraman films the final.")
    return {
        ("Central bank raises interest rates", "finance", 0),
        ("Rovers win the cup on penalties", "sports", 1),
    }


def test_kills_all_through_a_run(empty, expected_articles):
    assert 4 <= count_kills(empty, 20, "run") < 20
    assert run(empty) == expected_articles


def test_a_kill_during_a_migration(empty, publisher):
    assert count_kills(empty, 1, "crawl") == 1
    with open_archive(empty.folder / "data") as archive:
        assert archive.value("PRAGMA user_version") == len(MIGRATIONS)
        assert exports.count_totals(archive)["articles"] == 0


def test_a_full_disk(empty, expected_articles):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (60_000, 60_000))
    assert "is the disk full?" in empty.call("run", status=1, preexec_fn=limit).stderr
    assert not faults(empty.folder / "output")
    assert run(empty) == expected_articles


@pytest.mark.parametrize(
    ("command", "stop"), [(["run"], signal.SIGINT), (["serve", "--port", "0"], signal.SIGTERM)]
)
def test_a_stop_leaves_no_child(empty, publisher, command, stop):
    asked = threading.Event()
    publisher.routes["/feed"] = lambda hit: (asked.set(), publisher.closed.wait(), Reply())[-1]
    handle_sigint = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with psutil.Popen(
        [*COMMAND, *command], cwd=empty.folder, stderr=subprocess.PIPE, text=True, preexec_fn=handle_sigint
    ) as process:
        assert asked.wait(60)
        children = process.children(recursive=True)
        os.kill(process.pid, stop)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert children
    assert not any(child.is_running() for child in children)
