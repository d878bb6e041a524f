"""Whole runs against a small publisher on loopback."""

import os
import signal
import subprocess
import threading

import pytest
from skimage import data

from newsblaster.config import load_config
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from tests.commands import COMMAND
from tests.crawler.publisher import feed
from tests.loopback import Reply, in_turn, redirect
from tests.newsblaster.publisher import REPORTS, configure, jpeg


def test_two_runs_from_captions_alone(empty, publisher):
    configure(empty, publisher, feeds=["/feed", "/gone"])
    publisher.routes["/a.jpg"] = jpeg(data.rocket(), width=400)
    publisher.report("ferry", "/a.jpg", "Rescuers carry a survivor from the wreck of the ferry.")
    publisher.report("cup")
    publisher.routes["/cup"], cup = Reply(status=500), publisher.routes["/cup"]

    report = empty.call("run").stderr
    assert "1 of 2 reached" in report
    assert "1 new article, 1 new photo" in report
    assert "until next time" in report
    [first] = empty.rows("export", "articles")
    assert first["url"] == publisher.url("/ferry")
    assert "404" in empty.call("status").stdout

    publisher.routes["/cup"] = cup
    publisher.routes["/b.jpg"] = jpeg(data.rocket(), (0, 20, 640, 400), width=900)
    publisher.report("comet", "/b.jpg", "A launch pad.")
    publisher.hits.clear()
    empty.call("run")
    ferry, *others = empty.rows("export", "articles")
    [photo] = empty.rows("export", "photos")
    assert ferry == first
    assert {other["title"] for other in others} == {REPORTS["cup"][0], REPORTS["comet"][0]}
    assert [hit.status for hit in publisher.requested("/ferry")] == [304]  # the edition quotes it
    assert not publisher.requested("/a.jpg")
    assert [image["photo"] for row in (ferry, *others) for image in row["images"]] == [photo["id"]] * 2
    assert photo["width"] == 900
    assert (photo["labels"]["event"], photo["labels"]["disaster"]) == ("disaster", "workers_responding")

    front_page = (empty.folder / "output/index.html").read_bytes()
    del publisher.routes["/feed"]
    assert "No source could be reached" in empty.call("run", status=1).stderr
    assert (empty.folder / "output/index.html").read_bytes() == front_page


def test_a_dead_link_costs_no_article_that_another_link_reaches(empty, publisher):
    publisher.report("ferry")
    publisher.report("cup")
    publisher.routes["/cup"] = in_turn(Reply(status=500), publisher.routes["/cup"])
    dead = [publisher.url("/ferry/amp"), publisher.url("/cup/amp")]
    publisher.routes["/feed"] = feed(*dead, publisher.url("/cup"))
    assert "not found (HTTP 404) (2)" in empty.call("crawl").stderr

    publisher.routes["/feed"] = feed(*dead, publisher.url("/ferry"))
    empty.call("crawl")
    assert {row["url"] for row in empty.rows("export", "articles")} == {
        publisher.url("/ferry"),
        publisher.url("/cup"),
    }
    assert len(publisher.requested("/ferry/amp") + publisher.requested("/cup/amp")) == 2


@pytest.mark.parametrize("link", ["/ferry", "/r/7"])
def test_a_spare_link_waits_in_the_archive_until_the_first_proves_dead(empty, publisher, link):
    publisher.report("ferry")
    publisher.routes |= {
        "/feed": feed(publisher.url("/ferry/amp"), publisher.url(link)),
        "/ferry/amp": in_turn(Reply(status=500), Reply(status=404)),
        "/r/7": redirect("/ferry"),
    }
    empty.call("crawl")
    assert not publisher.requested("/ferry")
    empty.call("crawl")
    assert [hit.status for hit in publisher.requested("/feed")] == [200, 304]
    assert [row["url"] for row in empty.rows("export", "articles")] == [publisher.url("/ferry")]


def test_a_spare_link_that_comes_after_its_article_is_not_kept(empty, publisher):
    publisher.report("ferry")
    publisher.routes["/late"] = lambda hit: stored.wait(60) and feed(publisher.url("/ferry/"))
    configure(empty, publisher, feeds=["/feed", "/late"])
    config, stored = load_config(empty.folder / "config.toml"), threading.Event()
    stats = RunStats()
    run_command(config, "crawl", stats, lambda *_: stats.articles and stored.set())
    assert (stats.articles, stats.sources_reached) == (1, 2)
    empty.call("crawl")
    assert not publisher.requested("/ferry/")


def test_a_photo_on_every_story_is_a_placeholder(empty, publisher):
    publisher.routes["/default.jpg"] = jpeg(data.coffee())
    for slug in REPORTS:
        publisher.report(slug, "/default.jpg")
    assert "a placeholder that one outlet repeats (1)" in empty.call("run").stderr
    assert [row["images"] for row in empty.rows("export", "articles")] == [[]] * 4
    assert empty.rows("export", "photos") == []


def test_a_failed_download_of_a_model_keeps_the_crawl(empty, publisher):
    publisher.report("rates")
    configure(empty, publisher, 'text = "nobody/nothing"')
    message = empty.call("run", status=1, env=os.environ | {"HF_ENDPOINT": publisher.base}).stderr
    assert "Could not download config.json of the model nobody/nothing" in message
    assert "What was crawled is kept" in message

    configure(empty, publisher)
    empty.call("build")
    assert [story["section"] for story in empty.rows("export", "stories")] == ["finance"]


def test_one_run_at_a_time_and_a_stopped_one_loses_nothing(empty, publisher):
    publisher.report("rates")
    page, asked = publisher.routes["/rates"], threading.Event()
    publisher.routes["/rates"] = lambda hit: (asked.set(), publisher.closed.wait(), page)[-1]
    with subprocess.Popen([*COMMAND, "run"], cwd=empty.folder, stderr=subprocess.PIPE, text=True) as first:
        assert asked.wait(60)
        assert "Another run is at work" in empty.call("run", status=1).stderr
        first.send_signal(signal.SIGTERM)
        assert "Traceback" not in first.communicate()[1]
    assert "interrupted" in empty.call("status").stdout

    publisher.routes["/rates"] = page
    empty.call("crawl")
    assert len(empty.rows("export", "articles")) == 1


def test_serve_publishes_a_first_edition_unasked(empty, publisher):
    publisher.report("cup")
    with empty.serving() as server:
        server.wait_for("^Took")
    assert REPORTS["cup"][0] in (empty.folder / "output/index.html").read_text()
