import pytest

from tests.crawler.extract.pages import PARAGRAPHS, TITLE, article, page, read

COOKIES = (
    "<p>We and our partners use cookies to measure visits and to choose the adverts that you see here.</p>"
)
PAYWALL = (
    "<p>This article is only for subscribers. Subscribe to continue reading, and cancel at any time.</p>"
)
TEASERS = [f'<h2><a href="/story/{n}">Council puts off decision number {n} again</a></h2>' for n in range(8)]
IS_ARTICLE = '<meta property="og:type" content="article">'


@pytest.mark.parametrize(
    ("main", "reason"),
    [
        (f"<h1>Before you go on</h1>{COOKIES * 2}", "cookie notice"),
        (f'<div class="consent">{COOKIES}</div>', "cookie notice"),
        (f"<h1>{TITLE}</h1>{PAYWALL}", "paywall prompt"),
        (f"<h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p>{PAYWALL}", "paywall prompt"),
        (f'<h1>{TITLE}</h1><div class="paywall">{PAYWALL}</div>', "paywall prompt"),
        ("<h1>Local</h1>" + "".join(TEASERS), "section index"),
        (
            "<h1>Local</h1>" + "".join(f"{teaser}<p>{PARAGRAPHS[0]}</p>" for teaser in TEASERS),
            "section index",
        ),
        (
            "<h1>Local</h1>" + "".join(f"<div>{t}<p>{PARAGRAPHS[0]}</p></div>" for t in TEASERS),
            "section index",
        ),
        (
            "<noscript>Please enable JavaScript in your browser to use this site.</noscript>",
            "needs JavaScript",
        ),
        ("<h1>Topics</h1><p>Nothing here yet.</p>", "no article text"),
        ("<div>" * 3000 + PARAGRAPHS[0], "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_that_is_no_article_says_what_it_is(main, reason):
    found = read(page(main))
    assert (found.rejection, found.text, found.images) == (reason, "", ())


def test_a_rejected_page_keeps_its_title_and_directives():
    head = '<link rel="canonical" href="/ferry"><meta name="ROBOTS" content="noindex">'
    found = read(page(f"<h1>{TITLE}</h1>{PAYWALL}", head))
    assert (found.title, found.canonical, found.robots) == (TITLE, "https://news.example/ferry", ("noindex",))


def test_a_news_flash_is_an_article():
    found = read(
        page(f"<h1>{TITLE}</h1><p>It sailed at six. More soon.</p><div>{''.join(TEASERS)}</div>", IS_ARTICLE)
    )
    assert (found.rejection, found.text) == ("", "It sailed at six. More soon.")


def test_a_report_about_cookies_is_an_article():
    report = "The regulator fined two shops for setting cookies without consent and for hiding a paywall."
    assert read(page(f"<h1>Shops fined</h1><p>{report}</p><p>{PARAGRAPHS[2]}</p>")).text.startswith(report)


def test_a_prompt_beside_a_real_text_is_only_left_out():
    assert read(article(PAYWALL)).text.splitlines() == PARAGRAPHS


def test_a_word_on_cookies_in_the_footer_makes_no_cookie_notice():
    assert read(page(f"<h1>Topics</h1><footer>{COOKIES}</footer>")).rejection == "no article text"


@pytest.mark.parametrize(
    "notice",
    [
        "Sorry, we could not find the page that you were looking for. It may have been moved or deleted.",
        "Checking your browser before you reach the site. This is automatic and takes a few seconds.",
    ],
)
def test_an_error_page_is_no_article(notice):
    assert (
        read(page(f"<h1>One moment</h1><p>{notice} Thank you for your patience.</p>")).rejection
        == "error page"
    )


@pytest.mark.parametrize("start", ["%PDF-1.4\n", '{"text": "'])
def test_a_file_of_another_kind_is_no_article(start):
    assert read(start + " ".join(PARAGRAPHS)).rejection == "not HTML"
