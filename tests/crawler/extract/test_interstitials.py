import pytest

from tests.crawler.extract.pages import PARAGRAPHS, article, page, read

NOINDEX = '<meta name="robots" content="noindex">'
SCRIPT = '<script src="/check.js"></script>'


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


@pytest.mark.parametrize(
    ("markup", "target"),
    [
        (refresh("0; url=/ferry"), "https://news.example/ferry"),
        (
            f"{SCRIPT}<noscript>{refresh('0;URL=&#39;https://b.example/&#39;')}</noscript>",
            "https://b.example/",
        ),
        (refresh("3;url=/ferry") + "<p>This page has moved.</p>", "https://news.example/ferry"),
        (refresh("0; url=javascript:go()"), ""),
        (refresh("0; url=ferry-returns#top"), ""),
        (refresh("0"), ""),
        (article(head=refresh("300; url=/ferry")), ""),
        (article(head=f"<noscript>{refresh('0; url=/plain')}</noscript>"), ""),
    ],
    ids=range(8),
)
def test_only_an_immediate_refresh_to_another_page_is_a_redirect(markup, target):
    found = read(markup)
    assert (found.redirect, found.is_challenge) == (target, False)


@pytest.mark.parametrize(
    "markup",
    [
        SCRIPT,
        f"{SCRIPT}<body><noscript>This site does not work without scripts, so turn them on.</noscript>",
        f"<title>Just a moment...</title>{refresh('0; url=/pass')}<p>We are looking at your connection.</p>",
        "<title>news.example</title><body><p>Please verify that you are a human to go on to the site.</p>",
    ],
)
def test_a_challenge_has_no_say_on_indexing(markup):
    found = read(NOINDEX + markup)
    assert (found.is_challenge, found.robots, found.redirect, found.text) == (True, (), "", "")


@pytest.mark.parametrize(
    "markup",
    [
        article(head=NOINDEX + SCRIPT),
        article("<p>The booking site now asks you to prove you are not a robot.</p>", NOINDEX),
        page("<h1>Topics</h1>", NOINDEX + SCRIPT),
        f'{NOINDEX}{SCRIPT}<meta property="og:type" content="article">',
        f"<title>Access denied to island road</title>{NOINDEX}<p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p>",
    ],
    ids=range(5),
)
def test_a_page_of_the_publisher_keeps_its_noindex(markup):
    found = read(markup)
    assert (found.is_challenge, found.robots) == (False, ("noindex",))
