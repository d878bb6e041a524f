import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.canonical import is_confirmed_canonical, plausible_canonical
from crawler.urls import page_key, web_url, without_tracking

SITE = "https://news.example"


@pytest.mark.parametrize(
    "variant",
    [
        "http://www.NEWS.example:80/town/café/",
        "https://m.news.example./town/caf%C3%A9#comments",
        "https://news.example/town/café?utm_source=rss&fbclid=1&at_medium=RSS&ref=front",
        "https://amp.news.example/town/café",
        "https://news.example/amp/town/café",
        "https://news.example/town/café/amp/",
        "https://news.example/town/café.amp",
        "https://news.example/town/café?outputType=amp",
        "https://news.example/town/café/index.html?amp=1",
    ],
)
def test_variants_of_an_address_share_a_key(variant):
    assert page_key(variant) == page_key(f"{SITE}/town/café")


def test_different_pages_have_different_keys():
    paths = ["/", "/?p=1", "/?p=2", "/a", "/A", "/a?ref=17", "/a?ref=18", "/amplifier", "/a?id=1", ":8443/a"]
    urls = [SITE + path for path in paths] + ["https://sport.news.example/a", "https://m.example/a"]
    assert len(set(map(page_key, urls))) == len(urls)


def test_the_order_of_parameters_matters_to_the_address_but_not_to_the_key():
    assert page_key(f"{SITE}/?b=2&a=1") == page_key(f"{SITE}/?a=1&b=2")
    assert without_tracking(f"{SITE}/?b=%2F&utm_term=x&a") == f"{SITE}/?b=%2F&a"


@pytest.mark.parametrize(
    "link", ["", "javascript:go()", "file:///a", "data:,a", "http://[", "http://a:port/", "/" + "a" * 3000]
)
def test_other_links_are_no_web_addresses(link):
    assert web_url(link, SITE) == ""


def test_credentials_do_not_pass_to_links():
    assert web_url("/1", "https://reader:secret@news.example/feed") == f"{SITE}/1"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(["", "//", "http://", "https://a/"]), st.text('ab1é/:@.?#&=%[]\\ \n\0"<℀'))
def test_any_link_gives_a_stable_address_or_none(start, rest):
    if url := web_url(start + rest, SITE):
        assert url.startswith(("http://", "https://"))
        assert not set(url) & set(' \n\0"<')
        assert page_key(web_url(url)) == page_key(url) == page_key(without_tracking(url))


@pytest.mark.parametrize(
    ("path", "claim", "plausible"),
    [
        ("/?p=7", "/town/mill-burns-down", True),
        ("/town/fire?session=x", "/town/fire", True),
        ("/print/fire", "/town/fire", True),
        ("/town/fire/print", "/town/fire", True),
        ("/town/mill-burns-down/2", "/town/mill-burns-down", True),
        ("/1", "https://edition.news.example/2026/1", True),
        ("/town/fire", "/", False),
        ("/town/fire", "/index.html", False),
        ("/town/fire", "/town/", False),
        ("/2026/03/02/fire", "/2026/03/02", False),
        ("/2026/fire", "/latest", False),
        ("/story?id=7", "/story", False),
        ("/2026/fire", "https://wire.example/2026/fire", False),
        ("/2026/fire", "https://fakenews.example/2026/fire", False),
        ("/2026/fire", "javascript:go(1)", False),
    ],
)
def test_a_canonical_link_is_believed_only_if_it_can_be_this_article(path, claim, plausible):
    assert plausible_canonical(claim, SITE + path) == (web_url(claim, SITE) if plausible else SITE + path)


@pytest.mark.parametrize(
    ("path", "claim", "confirmed"),
    [
        ("/town/fire?view=wide", "/town/fire", True),
        ("/?p=7", "/town/mill-burns-down.html", True),
        ("/print/7", "/2026/story-7", True),
        ("/town/fire-at-the-mill/2", "/town/fire-at-the-mill", True),
        ("/town/fire-at-mill-481516", "/town/blaze-is-out-481516", True),
        ("/story?id=7", "/story?id=8", False),
        ("/story-7", "/story-8", False),
        ("/town/fire-20260302", "/town/flood-20260302", False),
        ("/town/mill-burns-down-2", "/town/mill-burns-down", False),
        ("/2026/03/02/mill-burns-down", "/2026/03/01/pier-to-be-rebuilt", False),
    ],
)
def test_a_canonical_link_must_be_borne_out_by_the_address_or_the_headline(path, claim, confirmed):
    assert is_confirmed_canonical(SITE + claim, SITE + path, "Old mill burns down") == confirmed
