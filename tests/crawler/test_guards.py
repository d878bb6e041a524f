"""Tests the guards on addresses, certificates, sizes and time, against this test's own servers only."""

import gzip
import socket
from itertools import repeat
from types import SimpleNamespace

import pytest
import trustme

from crawler.crawl import fetch_pages
from crawler.records import CrawlPolicy
from crawler.web.guard import is_public
from tests.crawler.publisher import NO_DELAY, CrawlResult, article, feed, publish
from tests.loopback import Reply, redirect


def trickle(site):
    while not site.closed.wait(0.05):
        yield b" "


def hang(site):
    site.closed.wait()
    return Reply()


@pytest.fixture(scope="module")
def run(open_site, tmp_path_factory):
    authority, trusted = trustme.CA(), tmp_path_factory.mktemp("tls") / "authority.pem"
    authority.cert_pem.write_to_path(trusted)
    secure = open_site("localhost", authority.issue_cert("localhost"))
    misnamed = open_site("localhost", authority.issue_cert("other.example"))
    self_signed = open_site("localhost", trustme.CA().issue_cert("localhost"))
    site, unlisted = open_site("localhost"), open_site("127.0.0.1")
    pages = {
        "/to-private": redirect(unlisted.url("/admin")),
        "/to-number": redirect(f"http://2130706433:{unlisted.server_port}/admin"),
        "/to-mapped": redirect(f"http://[::ffff:127.0.0.1]:{unlisted.server_port}/admin"),
        "/to-file": redirect(trusted.as_uri()),
        "/private-photo": article(photos=[unlisted.url("/camera.jpg")]),
        "/bomb": Reply(gzip.compress(b" " * 11 * 2**20), headers={"Content-Encoding": "gzip"}),
        "/endless": Reply(repeat(b" " * 2**16)),
    }
    site.routes["/outward"] = feed(unlisted.url("/news"), trusted.as_uri(), "javascript:alert(1)")
    sources = [publish(each, {"/1": article()}) for each in (secure, misnamed, self_signed)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(trusted))
        patch.setenv("http_proxy", unlisted.url())  # A proxy would get round the guard.
        crawled = CrawlResult([*sources, publish(site, pages), site.url("/outward")])
    return SimpleNamespace(
        crawled=crawled, site=site, unlisted=unlisted, secure=secure, untrusted=[misnamed, self_signed]
    )


def test_nothing_reaches_a_private_host_that_no_source_names(run):
    assert not run.unlisted.hits
    for path in ("/to-private", "/to-number", "/to-mapped"):
        assert run.crawled.pages[run.site.url(path)].reason == "private address"
    assert run.crawled.photos[run.unlisted.url("/camera.jpg")].reason == "private address"
    assert run.crawled.pages[run.unlisted.url("/news")].reason == "private address"


def test_a_private_address_is_tried_again_for_an_article(run):
    assert run.crawled.pages[run.unlisted.url("/news")].try_again
    assert not run.crawled.photos[run.unlisted.url("/camera.jpg")].try_again


def test_a_proxy_is_given_only_what_the_guard_allows(open_site):
    proxy, site = open_site("127.0.0.1"), open_site("localhost")
    proxy.routes = {site.url("/feed"): feed(site.url("/1"), proxy.url("/admin")), site.url("/1"): article()}
    policy = CrawlPolicy(delay=0, proxy=proxy.base.replace("//", "//ada:secret@"))
    pages = CrawlResult([site.url("/feed")], policy=policy).pages
    assert pages[site.url("/1")].article.text
    assert pages[proxy.url("/admin")].reason == "private address"
    assert [hit.path for hit in proxy.hits] == [site.url(path) for path in ("/robots.txt", "/feed", "/1")]
    assert all(hit.headers["Proxy-Authorization"] for hit in proxy.hits)
    assert not site.hits


def test_https_is_tunnelled_through_the_proxy_and_verified(open_site, tmp_path, monkeypatch):
    authority, proxy = trustme.CA(), open_site("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    secure, misnamed = (
        open_site("localhost", authority.issue_cert(name)) for name in ("localhost", "a.test")
    )
    tunnels = {site.base.removeprefix("https://"): site for site in (secure, misnamed)}
    asked = set()

    class Tunnel(proxy.RequestHandlerClass):
        def do_CONNECT(self):  # noqa: N802
            asked.add(self.path)
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            self.close_connection, site = True, tunnels[self.path]
            with site.socket.context.wrap_socket(self.connection, server_side=True) as inner:
                site.finish_request(inner, self.client_address)

    proxy.RequestHandlerClass = Tunnel
    policy = CrawlPolicy(delay=0, proxy=proxy.base.replace("//", "//ada:secret@"))
    crawled = CrawlResult([publish(site, {"/1": article()}) for site in (secure, misnamed)], policy=policy)
    assert asked == set(tunnels)
    assert crawled.pages[secure.url("/1")].article.text
    assert not any(hit.headers["Proxy-Authorization"] for hit in secure.hits)
    assert crawled.sources[misnamed.url("/feed")].reason.endswith("certificate not trusted")


def test_only_http_is_followed(run):
    assert len(run.crawled.sources[run.site.url("/outward")].links) == 1
    assert run.crawled.pages[run.site.url("/to-file")].reason == "not an http(s) address"


def test_certificates_are_verified(run):
    assert run.crawled.pages[run.secure.url("/1")].article.text
    for site in run.untrusted:
        assert run.crawled.sources[site.url("/feed")].reason.endswith("certificate not trusted")
        assert not site.hits


@pytest.mark.parametrize("path", ["/bomb", "/endless"])
def test_an_oversized_page_is_dropped(run, path):
    assert run.crawled.pages[run.site.url(path)].page_error == "too large"


def test_the_timeout_covers_the_whole_download(open_site):
    site = open_site()
    source = publish(site, {"/trickle": Reply(trickle(site)), "/hang": lambda hit: hang(site)})
    skipped = CrawlResult([source], policy=CrawlPolicy(0, timeout=3)).pages.values()
    assert [(page.reason, page.try_again) for page in skipped] == [("timed out", True)] * 2


def test_single_pages_get_the_same_manners_and_guards(open_site):
    site = open_site()
    by_name = redirect(f"http://localhost:{site.server_port}/inside")
    publish(site, {"/1": article("First"), "/by-name": by_name}, "User-agent: *\nDisallow: /no")
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        expected = [
            (site.url("/1"), ""),
            (site.url("/by-name"), "private address"),
            (site.url("/no"), "forbidden by robots.txt"),
            (site.url("/1"), ""),
            (site.url("/1").replace("//", "//reader:secret@"), ""),
            (
                f"http://127.0.0.1:{unlistening.getsockname()[1]}/",
                "robots.txt unreachable: connection refused",
            ),
            ("http://[", "not an http(s) address"),
        ]
        pages = list(fetch_pages([url for url, _ in expected], NO_DELAY))
    assert [(url, page.rejection) for url, page in pages] == expected
    assert pages[0][1].title == "First"
    assert sorted(bool(hit.headers["Authorization"]) for hit in site.requested("/1")) == [False, True]
    assert not site.requested("/inside")


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.0.7", "100.64.0.1"),
        *("224.0.0.1", "::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "::10.0.0.1"),
        *("::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::"),
    ],
)
def test_private_addresses_are_known_in_every_disguise(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_public_addresses_pass(address):
    assert is_public(address)
