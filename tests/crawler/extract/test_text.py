import pytest

from crawler.extract import extract
from tests.crawler.extract.pages import (
    BODY,
    FIRST_HALF,
    PARAGRAPHS,
    SECOND_HALF,
    TITLE,
    URL,
    article,
    page,
    read,
)

OTHER = "<p>Readers have been writing in about the price of parking near the old fish market.</p>"


def lines(markup):
    return read(markup).text.splitlines()


@pytest.mark.parametrize(
    "body",
    [
        f'<div class="part">{FIRST_HALF}</div><aside>Ad</aside><div class="part">{SECOND_HALF}</div>',
        f'<section><div class="free">{FIRST_HALF}</div></section><div class="paywall">{SECOND_HALF}</div>',
        f'<div class="opening">{FIRST_HALF}</div><div><div class="rest">{SECOND_HALF}</div></div>',
        "".join(f'<div class="block"><p>{p}</p></div>' for p in PARAGRAPHS),
        "".join(f"<div>{p}</div>" for p in PARAGRAPHS),
        f"<table><tr><td>{'<br><br>'.join(PARAGRAPHS)}</td></tr></table>",
        BODY.replace("<p>", '<p class="paywall">'),
    ],
)
def test_the_whole_body_is_found_however_it_is_split(body):
    assert lines(page(f"<h1>{TITLE}</h1>{body}")) == PARAGRAPHS


def test_a_wrapper_with_a_misleading_name_hides_nothing():
    assert lines(page(f'<div class="sidebar-layout"><h1>{TITLE}</h1>{BODY}</div>')) == PARAGRAPHS


def test_the_standfirst_subheadings_lists_and_quotations_are_text():
    inside = "<h2>What next</h2><ul><li>New timetable</li></ul><blockquote>At last</blockquote>"
    above = '<p class="standfirst">Eleven weeks of waiting are over</p><p class="byline">By Ida Voss</p>'
    added = ["What next", "New timetable", "At last"]
    assert lines(article(inside, above=above)) == [
        "Eleven weeks of waiting are over",
        *PARAGRAPHS[:2],
        *added,
        *PARAGRAPHS[2:],
    ]


@pytest.mark.parametrize(
    "clutter",
    [
        f'<div class="newsletter-signup">{OTHER}</div>',
        f"<aside>{OTHER}</aside>",
        f'<div style="display: none">{OTHER}</div>',
        '<p>Read more: <a href="/parking">Parking prices rise near the old fish market.</a></p>',
        '<ul><li><a href="/1">Lighthouse for sale</a></li><li><a href="/2">Seals are back</a></li></ul>',
        "<script>document.write('A sentence that is long enough to pass for a paragraph.')</script>",
    ],
)
def test_clutter_in_the_body_is_left_out(clutter):
    assert lines(article(clutter)) == PARAGRAPHS


def test_long_comments_do_not_displace_the_article():
    assert lines(article(below=f'<div id="comments">{OTHER * 30}</div>')) == PARAGRAPHS


@pytest.mark.parametrize(
    ("encoding", "sentence"),
    [
        ("iso-8859-1", "Die Fähre fährt wieder über den Fluß, größer als früher. "),
        ("windows-1252", "“The café’s ferry” costs €3 — a naïve price, they say. "),
        ("shift_jis", "島へのフェリーが十一週間ぶりに運航を再開した。"),
    ],
)
def test_a_page_is_decoded_as_its_markup_or_its_header_says(encoding, sentence):
    body = f"<h1>{TITLE}</h1><p>{sentence * 4}</p>"
    declared = page(body, f'<meta charset="{encoding}">').encode(encoding)
    assert extract(declared, URL).text == (sentence * 4).strip()
    assert (
        extract(page(body).encode(encoding), URL, f"text/html; charset={encoding}").text
        == (sentence * 4).strip()
    )


def test_text_after_a_stray_end_of_the_page_is_read():
    assert (
        read(f"<html><body><h1>{TITLE}</h1></body></html><div>{BODY}</div>").text.splitlines() == PARAGRAPHS
    )
