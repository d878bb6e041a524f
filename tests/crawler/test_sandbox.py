"""An item that crashes or hangs its parser costs only itself."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from crawler.crawl import CrawlError
from crawler.records import PhotoFetched
from crawler.sandbox import default_pool_size
from tests.crawler.publisher import PHOTO, CrawlResult, article, publish
from tests.loopback import Reply

CRASHED, TOO_LONG = "set aside: reading it crashed", "set aside: reading it took too long"


@pytest.fixture(autouse=True)
def poison(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).with_name("poison"))


def test_bad_items_are_set_aside_and_the_rest_are_kept(open_site, tmp_path):
    site = open_site()
    photos = {"/good.jpg": PHOTO, "/loop.jpg": Reply("POISON loop"), "/stuck.jpg": Reply("POISON deadlock")}
    site.routes |= photos | {"/bad-feed": Reply("POISON exit")}
    valid = {f"/{n}": article(f"Pier {n}", photos=photos) for n in range(6)}
    unlucky = Reply(f"{article().body}<!-- POISON once {tmp_path / 'killed'}")
    pages = {"/crash": Reply("POISON crash"), "/unlucky": unlucky, **valid}

    crawled = CrawlResult([publish(site, pages), site.url("/bad-feed")])

    assert crawled.sources[site.url("/bad-feed")].reason == CRASHED
    crashed = crawled.pages[site.url("/crash")]
    assert (crashed.page_error, crashed.article.title) == (CRASHED, "As listed")
    for path in ("/loop.jpg", "/stuck.jpg"):
        skipped = crawled.photos[site.url(path)]
        assert (skipped.reason, skipped.try_again) == (TOO_LONG, False)
    assert (tmp_path / "killed").exists()
    assert all(crawled.pages[site.url(path)].article.text for path in ["/unlucky", *valid])
    assert isinstance(crawled.photos[site.url("/good.jpg")], PhotoFetched)
    assert all(len(site.requested(path)) == 1 for path in pages | photos)


def test_a_damaged_installation_is_not_blamed_on_the_item(open_site):
    with pytest.raises(CrawlError, match="the installation is damaged: no decoder"):
        CrawlResult([publish(open_site(), {"/1": Reply("POISON import")})])


@pytest.mark.parametrize(("send", "stop"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)])
def test_a_stop_does_not_wait_for_an_item_that_hangs(send, stop):
    program = """if True:
        import contextlib, signal
        from crawler.sandbox import SandboxPool
        signal.signal(signal.SIGINT, signal.default_int_handler)
        hang = b"import time; print('busy', flush=True); time.sleep(60); print('waited for', flush=True)"
        with contextlib.suppress(KeyboardInterrupt), contextlib.closing(SandboxPool(1)) as sandboxes:
            list(sandboxes.map(lambda item: sandboxes.call(exec, item), [hang, hang]))
    """
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as parent:
        assert parent.stderr.readline() == b"busy\n"
        send(parent.pid, stop)
        assert parent.stderr.read() == b""  # The read ends only when the sandbox has ended too.


def test_the_pool_is_sized_by_the_cores_that_may_be_used(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib treats it as it does a container's quota
    assert default_pool_size() == 1
