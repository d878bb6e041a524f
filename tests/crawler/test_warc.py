import gzip
import io
import zlib
from contextlib import closing
from pathlib import Path
from random import Random

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawler.errors import WarcError
from crawler.records import ArticleFound, PhotoFetched
from crawler.sandbox import READ_AHEAD, SandboxPool
from crawler.warc.captures import MAX_RECORD_BYTES, REVISIT, RedirectMap
from crawler.warc.reader import read_pages, read_photos
from tests.crawler.publisher import PHOTO, article
from tests.loopback import Reply


@pytest.fixture
def sandboxes(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("poison")))
    with closing(SandboxPool(2)) as started:
        yield started


def write_warc(file, replies, gzip=True):
    with file.open("wb") as stream:
        writer = WARCWriter(stream, gzip=gzip)
        for number, reply in enumerate(replies):
            headers = StatusAndHeaders("200 OK", [("Content-Type", reply.content_type)], "HTTP/1.1")
            body = io.BytesIO(reply.body.encode() if isinstance(reply.body, str) else reply.body)
            url = f"http://a.test/{number}"
            writer.write_record(writer.create_warc_record(url, "response", body, http_headers=headers))
    return file


@pytest.mark.parametrize(("gzip", "count"), [(True, 2), (False, 2), (True, 2 * READ_AHEAD)])
def test_a_file_that_breaks_off_gives_the_whole_pages_before_that(tmp_path, sandboxes, gzip, count):
    replies = [Reply(f"<p>{Random(number).randbytes(2000).hex()}</p>") for number in range(count)]
    file = write_warc(tmp_path / "pages.warc", replies, gzip)
    assert len(list(read_pages(file, sandboxes, RedirectMap()))) == count

    file.write_bytes(file.read_bytes()[:-500])
    pages = read_pages(file, sandboxes, RedirectMap())
    for number in range(count - 1):
        assert next(pages)[0].link.url == f"http://a.test/{number}"
    with pytest.raises(WarcError, match="middle of a record"):
        next(pages)


def test_a_record_that_crashes_its_reader_costs_only_itself(tmp_path, sandboxes):
    file = write_warc(tmp_path / "pages.warc", [Reply("POISON crash"), article(), PHOTO])
    (crashed, _), (valid, _) = read_pages(file, sandboxes, RedirectMap())
    assert crashed.reason == "set aside: reading it crashed"
    assert isinstance(valid, ArticleFound)
    crashed, valid = read_photos(file, sandboxes, lambda url: not url.endswith("/1"))
    assert crashed.reason == "set aside: reading it crashed"
    assert isinstance(valid, PhotoFetched)


def record(path, body=b"", head="200 OK\r\nContent-Type: text/html", kind="response", fields=""):
    """Returns a record as wget writes it, with brackets around the URL."""
    block = body if kind == "resource" else f"HTTP/1.1 {head}\r\n\r\n".encode() + body
    start = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <http://a.test{path}>\r\n{fields}"
    return f"{start}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def test_every_form_of_a_page_reads_alike(tmp_path, sandboxes):
    def sent(body, header):
        return record("/1", body, f"200 OK\r\nContent-Type: text/html\r\n{header}")

    def chunked(body):
        parts = [body[start : start + 99] for start in range(0, len(body), 99)]
        return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])

    page = article().body.encode()
    forms = [
        record("/1", page),
        record("/1", page, kind="resource", fields="Content-Type: text/html\r\n"),
        sent(chunked(page), "Transfer-Encoding: Chunked"),
        sent(chunked(gzip.compress(page)), "Transfer-Encoding: chunked\r\nContent-Encoding: gzip"),
        sent(zlib.compress(page), "Content-Encoding: deflate"),
        sent(brotli.compress(page), "Content-Encoding: br"),
        sent(page, "Content-Encoding: br"),
        sent(page, "Content-Encoding: gzip\r\nTransfer-Encoding: chunked"),
    ]
    unusable = {
        "too large": sent(gzip.compress(bytes(MAX_RECORD_BYTES + 1), 1), "Content-Encoding: gzip"),
        "captured only in part": record("/1", page, fields="WARC-Truncated: length\r\n"),
        REVISIT: record("/1", kind="revisit"),
    }
    (file := tmp_path / "whole.warc.gz").write_bytes(gzip.compress(b"".join([*forms, *unusable.values()])))
    events = [event for event, _ in read_pages(file, sandboxes, RedirectMap())]
    assert events[0].article.text
    assert events[: len(forms)] == events[:1] * len(forms)
    assert [event.reason for event in events[len(forms) :]] == list(unusable)


def test_redirects_and_revisits_lead_to_the_capture(tmp_path, sandboxes):
    (file := tmp_path / "photos.warc").write_bytes(
        record("/a", head="301 Moved\r\nLocation: /b")
        + record("/b", kind="revisit", fields="WARC-Refers-To-Target-URI: <http://a.test/c>\r\n")
        + record("/c", head="302 Found\r\nLocation: /a")
    )
    list(read_pages(file, sandboxes, redirects := RedirectMap()))
    assert redirects.urls_leading_to("http://a.test/c") == {f"http://a.test/{name}" for name in "abc"}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_may_break_off_anywhere(tmp_path, sandboxes, pack):
    whole, file = pack(record("/1", b"Some text.")), tmp_path / "cut.warc"
    for length in range(2, len(whole) - len(b"\r\n\r\n")):
        file.write_bytes(whole[:length])
        with pytest.raises(WarcError):
            list(read_photos(file, sandboxes, lambda _: False))
