"""Early editions, and the work that is done while a crawl waits."""

import json
import os
import threading
from datetime import UTC, datetime, timedelta

import pytest
from skimage import data

from newsblaster.config import load_config
from newsblaster.errors import NewsblasterError
from newsblaster.stages import early_editions, work_ahead
from newsblaster.stages.annotate import annotate_next
from newsblaster.stages.context import RunContext, RunStats
from newsblaster.stages.runner import run_command
from newsblaster.store import classification_queue, editions, exports, first_edition
from newsblaster.store.archive import open_archive
from pipeline.encoders import Encoders
from pipeline.encoders.repository import ModelRepository
from pipeline.errors import ModelUnavailableError
from pipeline.progress import silent
from tests.loopback import Reply
from tests.newsblaster.publisher import REPORTS, configure, jpeg
from tests.newsblaster.site.newsroom import open_newsroom
from tests.newsblaster.site.reader import faults


def make_config(folder, publisher, delay, image="none"):
    folder.mkdir(exist_ok=True)
    (folder / "config.toml").write_text(
        f'[crawl]\ndelay = {delay}\ntimeout = 120\n[models]\nimage = "{image}"\nnames = "none"\n'
        f'[[sources]]\nname = "Gazette"\nurl = "{publisher.url("/feed")}"\n'
    )
    return load_config(folder / "config.toml")


def published_ids(config):
    return {story["id"] for story in json.loads((config.output / "edition.json").read_text())["stories"]}


def describe_edition(config):
    """Returns the latest edition in order, without ids."""
    with open_archive(config.data) as archive:
        stories = {row["id"]: row for row in exports.export_stories(archive)}
        ranked = [stories[n] for n in editions.get_story_ids(archive, editions.get_latest_date(archive))]
        marks = archive.column("SELECT revision FROM articles UNION SELECT whats_new FROM story_versions")
        labels = [row["labels"] for row in exports.export_photos(archive)]
    return [(story["title"], story["section"], story["summary"]) for story in ranked], marks, labels


def test_early_editions_wait_for_nothing_and_leave_no_trace(tmp_path, publisher, monkeypatch):
    publisher.routes["/a.jpg"] = jpeg(data.coffee())
    publisher.report("ferry", "/a.jpg", "A cup of coffee on the ferry.")
    for slug in "cup", "rates", "comet":
        publisher.report(slug)
    for hours, slug in enumerate(REPORTS, 1):  # so that no two stories tie in rank
        time = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
        date = f'<meta property="article:published_time" content="{time}">'
        page = publisher.routes[f"/{slug}"].body
        publisher.routes[f"/{slug}"] = Reply(page.replace("<article>", f"<head>{date}</head><body><article>"))
    config = make_config(tmp_path / "early", publisher, 0.01, "slow/model")
    editions_seen, first_published, all_published = [], threading.Event(), threading.Event()
    last_page, publish_site, find = (
        publisher.routes["/comet"],
        early_editions.publish_site,
        ModelRepository.find,
    )
    publisher.routes["/comet"] = lambda hit: (first_published.wait(120), last_page)[-1]

    def publish(context):
        publish_site(context)
        assert not faults(config.output)
        editions_seen.append(published_ids(config))
        (all_published if len(editions_seen[-1]) == len(REPORTS) else first_published).set()

    def download_slowly(model, name):
        if model.location != "slow/model":
            return find(model, name)
        all_published.wait(60)
        raise ModelUnavailableError("The download broke off.")

    with monkeypatch.context() as patch:
        patch.setattr(early_editions, "publish_site", publish)
        patch.setattr(early_editions, "FIRST_DUE", 0)
        patch.setattr(work_ahead, "PAUSE", 0.1)
        patch.setattr(ModelRepository, "find", download_slowly)
        with pytest.raises(NewsblasterError, match="broke off"):
            run_command(config, "run", RunStats())
    assert 0 < len(editions_seen[0]) < len(editions_seen[-1]) == len(REPORTS)
    with open_archive(config.data) as archive:
        assert first_edition.get_progress(archive) == (1, 4, 4)
        assert len(classification_queue.get_pending(archive, "photo")) == 1

    at_once = make_config(tmp_path / "at once", publisher, 0)
    for each in at_once, make_config(tmp_path / "early", publisher, 0):
        run_command(each, "run", RunStats())
    assert describe_edition(config) == describe_edition(at_once)
    assert editions_seen[0] < published_ids(config)


def test_no_early_edition_waits_for_dask_s_workers_to_fetch_the_image_model(tmp_path, monkeypatch):
    monkeypatch.setattr(early_editions, "HEAD_START", 0)
    monkeypatch.setattr(early_editions.EarlyEditions, "_publish", lambda self: published.append(self))
    with open_newsroom(tmp_path) as room:
        room.configure('[models]\nnames = "none"\n[compute]\nscheduler = "tcp://127.0.0.1:1"\n')
        context, published = RunContext(room.config, room.archive, room.now, silent, RunStats(articles=1)), []
        early = early_editions.EarlyEditions(context)
        assert not early.has_other_models()
        early.finish()
    assert published


def test_a_poll_analyzes_what_it_finds_and_keeps_it_without_a_model(empty, publisher, monkeypatch):
    publisher.routes["/a.jpg"] = jpeg(data.coffee())
    publisher.report("rates", "/a.jpg", "A cup of coffee at the bank.")
    configure(empty, publisher, 'text = "nobody/nothing"')
    message = empty.call("crawl", env=os.environ | {"HF_ENDPOINT": publisher.base}).stderr
    assert "its analysis is left for later" in message
    assert "1 new article, 1 new photo" in message

    config = make_config(empty.folder, publisher, 0)
    with monkeypatch.context() as patch:
        patch.delattr(Encoders, "load_model")
        run_command(config, "crawl", RunStats())
    publisher.report("cup")
    run_command(config, "crawl", RunStats())
    with open_archive(config.data) as archive:
        assert not archive.column("SELECT item FROM classification_queue UNION SELECT item FROM naming_queue")
        assert [bool(row["labels"]) for row in exports.export_photos(archive)] == [True]
    assert not config.output.exists()


def test_a_classic_keyword_method_waits_for_all_the_captions(tmp_path):
    with open_newsroom(tmp_path) as room:
        room.configure('[keywords]\nmethod = "CRM"\n')
        room.report(shows=[room.photo()])
        assert annotate_next(RunContext(room.config, room.archive, room.now, silent, RunStats()), 1) == 0
