"""The crawl's process lives exactly as long as it is wanted."""

import logging
import os
import signal
import subprocess
import sys
import threading

import pytest

from crawler.crawl import CrawlError, crawl
from crawler.records import CrawlSource, Plan, SourceListed
from tests.crawler.publisher import (
    NO_DELAY,
    CrashingSeenUrls,
    FailingSeenUrls,
    FakeSeenUrls,
    article,
    publish,
)
from tests.loopback import Reply

PARENT = """
import sys
from crawler.crawl import fetch_pages
pages = fetch_pages(sys.argv[1:])
assert "scrapy" not in sys.modules
try:
    list(pages)
except KeyboardInterrupt:
    pass
"""


class EndlessReply:
    """Signals when the crawler has requested this reply, and when the crawler's connection is gone."""

    def __init__(self):
        self.asked, self.dropped = threading.Event(), threading.Event()

    def __call__(self, hit):
        return Reply(self._pieces())

    def _pieces(self):
        self.asked.set()
        try:
            while not self.dropped.wait(0.02):
                yield b" "
        finally:
            self.dropped.set()


def test_closing_the_generator_ends_the_crawl(open_site):
    endless = EndlessReply()
    events = crawl(Plan((CrawlSource(publish(open_site(), {"/1": endless})),), FakeSeenUrls(), NO_DELAY))
    assert isinstance(next(events), SourceListed)
    assert endless.asked.wait(20)
    events.close()
    assert endless.dropped.wait(20)


@pytest.mark.parametrize("stop_signal", [signal.SIGKILL, signal.SIGINT])
def test_the_crawl_ends_silently_with_its_parent(open_site, stop_signal):
    site, endless = open_site(), EndlessReply()
    site.routes["/robots.txt"] = endless
    command = [sys.executable, "-c", PARENT, site.url("/1")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as parent:
        assert endless.asked.wait(20)
        os.killpg(parent.pid, stop_signal)
        assert parent.stderr.read() == b""
    assert endless.dropped.wait(20)


@pytest.mark.parametrize(
    ("seen", "cause"),
    [(FailingSeenUrls(), "OSError: the archive is unreadable"), (CrashingSeenUrls(), "killed by signal 9")],
)
def test_a_crawl_that_dies_says_why(open_site, capfd, caplog, seen, cause):
    with pytest.raises(CrawlError, match=cause):
        list(crawl(Plan((CrawlSource(publish(open_site(), {"/1": article()})),), seen, NO_DELAY)))
    assert capfd.readouterr() == ("", "")
    assert not caplog.records


def test_the_log_has_requests_and_the_whole_traceback_but_no_password(open_site, caplog):
    site = open_site()
    feed = publish(site, {"/1": article()})
    source = feed.replace("://", "://editor:s3cret@")
    seen = FailingSeenUrls(message=f"cannot look up {source}")
    with caplog.at_level(logging.DEBUG, "crawler"), pytest.raises(CrawlError) as raised:
        list(crawl(Plan((CrawlSource(source),), seen, NO_DELAY)))
    assert str(raised.value) == f"The crawl stopped early: OSError: cannot look up {feed}"
    robots, listing, crash = caplog.messages
    assert (robots, listing) == (f"GET {site.url('/robots.txt')}: HTTP 404", f"GET {feed}: HTTP 200")
    assert all(part in crash for part in ("Traceback", "in select_links", "in has_page"))
    assert "s3cret" not in repr([vars(record) for record in caplog.records])
