import json

import pytest

from tests.crawler.extract.pages import BODY, TITLE, URL, article, page, read


def json_ld(*nodes):
    return f'<script type="application/ld+json">{json.dumps({"@graph": nodes})}</script>'


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def test_facts_come_from_json_ld():
    story = {
        "@type": ["NewsArticle"],
        "headline": "Ferry &amp; freight return",
        "datePublished": "2021-03-04T05:06:00+01:00",
        "author": [{"@id": "#ida"}, "By Tom Reed and Ana Paz"],
        "articleSection": ["Local"],
    }
    found = read(article(head=json_ld(story, {"@type": "Person", "@id": "#ida", "name": "Ida Voss"})))
    assert found.title == "Ferry & freight return"
    assert found.published.isoformat() == "2021-03-04T05:06:00+01:00"
    assert found.authors == ("Ida Voss", "Tom Reed", "Ana Paz")
    assert (found.section, found.language) == ("Local", "en")


def test_a_byline_gives_the_authors():
    assert read(article(above='<p class="byline">By Ida Voss</p>')).authors == ("Ida Voss",)


@pytest.mark.parametrize(
    "markup",
    [
        article(head=meta("og:title", f"{TITLE} - The Example")),
        article(head=meta("og:title", "The Example") + meta("og:site_name", "The Example")),
        article(head=meta("og:title", "Ferry returns to Mar...")),
        article(head='<script type="application/ld+json">{"headline": </script>'),
        page(f"<h1>The Example</h1><h1>{TITLE}</h1>{BODY}"),
        page(BODY),
    ],
)
def test_the_title_is_whole_and_without_the_name_of_the_site(markup):
    assert read(markup).title == TITLE


@pytest.mark.parametrize(
    "markup",
    [
        article(
            head=meta("article:modified_time", "2021-05-05") + meta("article:published_time", "2021-03-04")
        ),
        article(
            head=json_ld({"@type": "Article", "dateModified": "2021-05-05", "datePublished": "2021-03-04"})
        ),
        article(above='<time class="updated">5 May 2021</time><time datetime="2021-03-04">March</time>'),
        article(above='<p>Updated <time datetime="2021-05-05">5 May</time></p><p>4 March 2021</p>'),
        article(above='<div>Updated <time datetime="2021-05-05">5 May 2021</time></div><p>4 March 2021</p>'),
        article(above="<p>Published 4 March 2021, updated 5 May 2021</p>"),
        article(head=meta("article:published_time", "0001-01-01T00:00:00Z"), above="<p>March 4, 2021</p>"),
    ],
)
def test_the_date_is_that_of_publication(markup):
    assert f"{read(markup).published:%F}" == "2021-03-04"


def test_a_date_in_the_story_is_not_its_date():
    assert read(article("<p>The ramp was built on 4 March 1971.</p>")).published is None


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("2016/6/29/ferry", "2016-06-29"),
        ("ferry-20891104", None),
        ("2089/11/04/ferry", None),
        ("2016/6/", None),
    ],
)
def test_only_a_whole_past_date_is_taken_from_the_address(path, day):
    published = read(article(), f"https://news.example/{path}").published
    assert (published and f"{published:%F}") == day


@pytest.mark.parametrize(
    "head",
    ['<link rel="canonical" href="https://saved.example/x/y">', '<base href="https://saved.example/x/">'],
)
def test_a_saved_file_resolves_addresses_by_its_own_claims(head):
    assert read(article('<img src="a.jpg">', head), url="").images[0].url == "https://saved.example/x/a.jpg"


@pytest.mark.parametrize(
    "claim", ["The Example - news from the islands", f"The Example | {TITLE}", f"{TITLE} | The Example"]
)
@pytest.mark.parametrize("logo", ["", "<h1>The Example</h1>"])
def test_the_site_is_not_taken_for_the_title_though_it_is_not_declared(claim, logo):
    head = f'<meta property="og:title" content="{claim}">'
    assert read(page(f"{logo}<h2>{TITLE}</h2><div>{BODY}</div>", head)).title == TITLE


def test_a_teaser_declared_as_an_article_lends_no_facts():
    nodes = [
        {"@type": "NewsArticle", "url": "https://news.example/other", "headline": "Ferry fares to rise"},
        {"@type": "NewsArticle", "mainEntityOfPage": {"@id": URL}, "headline": TITLE},
    ]
    assert (
        read(article(head=f'<script type="application/ld+json">{json.dumps(nodes)}</script>')).title == TITLE
    )


@pytest.mark.parametrize(
    "byline",
    ["<p>By Ann Lee and Bo Wu</p>", '<p class="byline">By Ann Lee, Bo Wu, Staff Writers | 3 May 2021</p>'],
)
def test_a_byline_needs_no_markup_and_gives_only_names(byline):
    assert read(article(above=byline)).authors == ("Ann Lee", "Bo Wu")


@pytest.mark.parametrize(("locale", "month"), [("en-GB", 3), ("en-US", 4)])
def test_an_american_page_puts_the_month_first(locale, month):
    markup = article(above='<p class="date">04/03/2021</p>').replace("en-GB", locale)
    assert read(markup).published.month == month
