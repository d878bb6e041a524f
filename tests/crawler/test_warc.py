import io
from random import Random

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawler.warc import WarcError, read_pages


@pytest.mark.parametrize("gzip", [True, False])
def test_a_file_that_breaks_off_gives_no_half_page(tmp_path, gzip):
    writer = WARCWriter(content := io.BytesIO(), gzip=gzip)
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
    for number in range(2):
        page = io.BytesIO(f"<p>{Random(number).randbytes(2000).hex()}</p>".encode())
        url = f"http://a.test/{number}"
        writer.write_record(writer.create_warc_record(url, "response", page, http_headers=headers))
    (file := tmp_path / "pages.warc").write_bytes(content.getvalue())
    assert len(list(read_pages(file))) == 2

    file.write_bytes(content.getvalue()[:-500])
    pages = read_pages(file)
    next(pages)
    with pytest.raises(WarcError, match="middle of a record"):
        next(pages)
