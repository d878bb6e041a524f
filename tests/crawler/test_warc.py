import io
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawler.records import ArticleFound, PhotoFetched
from crawler.sandbox import READ_AHEAD, Sandboxes
from crawler.warc import WarcError, read_pages, read_photos
from tests.crawler.publisher import PHOTO, article
from tests.loopback import Reply


@pytest.fixture
def sandboxes(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("poison")))
    with closing(Sandboxes(2)) as started:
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
    assert len(list(read_pages(file, sandboxes))) == count

    file.write_bytes(file.read_bytes()[:-500])
    pages = read_pages(file, sandboxes)
    for number in range(count - 1):
        assert next(pages)[0].lead.url == f"http://a.test/{number}"
    with pytest.raises(WarcError, match="middle of a record"):
        next(pages)


def test_a_record_that_crashes_its_reader_costs_only_itself(tmp_path, sandboxes):
    file = write_warc(tmp_path / "pages.warc", [Reply("POISON crash"), article(), PHOTO])
    (crashed, _), (sound, _) = read_pages(file, sandboxes)
    assert crashed.reason == "set aside: reading it crashed"
    assert isinstance(sound, ArticleFound)
    crashed, sound = read_photos(file, sandboxes, lambda url: not url.endswith("/1"))
    assert crashed.reason == "set aside: reading it crashed"
    assert isinstance(sound, PhotoFetched)
