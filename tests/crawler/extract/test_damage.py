"""Extraction copes with damaged and oversized markup."""

import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract import extract, parse_html
from tests.crawler.extract.pages import PARAGRAPHS, URL, article, read

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

FIGURE = '<figure><img src="/{0}.jpg"><figcaption>Crossing number {0}. Photo: Ida Voss</figcaption></figure>'
VALID = article(FIGURE.format(1), '<link rel="canonical" href="/ferry">').encode()
FRAGMENTS = [
    b"", b"<", b'"', b"\x00", b"\xff\xfe", b"&#0;", b"&#xD800;", b"<!--", b"<![CDATA[", b"</div>", b"</html>",
    b"<table>", b"<noscript>", b"<nav>", b"<h1>", b"<a href='//['>", b"<base href='http://['>", b"<o:p>",
    b"<img src='//[' srcset=', 9w,' width='\xc2\xb2'>", b"<picture><source>", b"<meta charset=utf-16>",
    b"<x-image src=a.jpg>", b"<p \x01=\x02>", b"<figcaption>",
]  # fmt: skip
FIELDS = ["@type", "@id", "@graph", "headline", "author", "name", "image", "url", "caption", "datePublished"]
JSON = st.recursive(
    st.sampled_from([None, 7, "", "Article", "/a.jpg", "\ud800", "a\x00b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=4),
    max_leaves=6,
)


def assert_valid(page):
    assert bool(page.rejection) != bool(page.text or page.images)
    assert all(line and line == line.strip() for line in page.text.splitlines())
    urls = [image.url for image in page.images]
    assert all(urls)
    assert len(set(urls)) == len(urls)
    words = [page.title, page.text, *page.authors, *urls, *(image.caption for image in page.images)]
    assert b"\0" not in "".join(words).encode()


@seeded
@given(
    st.lists(
        st.tuples(st.integers(0, len(VALID)), st.integers(0, 60), st.sampled_from(FRAGMENTS)), max_size=8
    )
)
def test_damaged_markup_gives_a_sound_page(edits):
    markup = VALID
    for at, length, fragment in edits:
        markup = markup[:at] + fragment + markup[at + length :]
    assert_valid(extract(markup, URL))


@seeded
@given(st.binary(max_size=80))
def test_any_bytes_give_a_tree_and_a_page(markup):
    assert parse_html(markup).tag == "html"
    assert_valid(extract(markup, ""))


@seeded
@given(st.dictionaries(st.sampled_from(FIELDS), JSON, max_size=4))
def test_json_ld_of_any_shape_does_no_harm(fields):
    page = read(
        article(
            head=f'<script type="application/ld+json">{json.dumps({"@type": "Article"} | fields)}</script>'
        )
    )
    assert_valid(page)
    assert page.text.splitlines() == PARAGRAPHS


def test_text_under_many_unclosed_tags_is_found():
    assert read(article(above="<div>" * 1500)).text.splitlines() == PARAGRAPHS


def count_calls(markup):
    """Counts the calls that extraction makes, a measure of work that the machine's load does not affect."""
    count = 0

    def count_call(*_):
        nonlocal count
        count += 1

    previous = sys.getprofile()
    sys.setprofile(count_call)
    try:
        read(markup)
    finally:
        sys.setprofile(previous)
    return count


@pytest.mark.parametrize(
    "piece",
    [
        FIGURE,
        "<p>Paragraph {0} says enough to count as one of the article's.</p>",
        "<div>" + FIGURE,
        "<div><h2>{0}</h2>",
    ],
    ids=["photos", "paragraphs", "nested photos", "nested headings"],
)
def test_work_grows_linearly(piece):
    small, large = (count_calls(article("".join(map(piece.format, range(n))))) for n in (100, 400))
    assert large < 4.5 * small


def test_a_tag_that_never_closes_does_not_turn_the_text_into_attributes():
    words = " ".join(f"word{n}" for n in range(5000))
    root = parse_html(article(f"<p {words}").encode())
    assert max(len(element.attrib) for element in root.iter()) < 1000
