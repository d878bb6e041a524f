import pytest

from tests.crawler.extract.pages import BODY, PARAGRAPHS, TITLE, article, json_ld, page, photos, read


@pytest.mark.parametrize(
    ("tag", "stamp"),
    [("article", '<a href="/post"><time>10:00</time></a>'), ('div class="latest-post"', "<div>10:00</div>")],
)
def test_a_live_page_gives_every_post_and_photo(tag, stamp):
    posts = "".join(
        f'<{tag}>{stamp}<h2>Update {n}</h2><p>{text}</p><img src="/{n}.jpg"></{tag.split()[0]}>'
        for n, text in enumerate(PARAGRAPHS * 4)
    )
    markup = page(
        f"<article><h1>{TITLE}</h1></article><div>{posts}</div>", json_ld({"@type": "LiveBlogPosting"})
    )
    assert [line for line in read(markup).text.splitlines() if line in PARAGRAPHS] == PARAGRAPHS * 4
    assert len(photos(markup)) == 16


@pytest.mark.parametrize(
    ("last", "is_kept"),
    [
        ("Subscribe now to read every story from the islands.", False),
        ("Support independent journalism with two pounds a month.", False),
        ("“Subscribe now or lose your seat,” the poster on the quay reads.", True),
    ],
)
def test_a_pitch_after_a_long_text_is_left_out(last, is_kept):
    assert (last in read(page(f"<h1>{TITLE}</h1>{BODY * 5}<p>{last}</p>")).text) == is_kept


@pytest.mark.parametrize(
    "notice", ['<div class="modal"><p>Tietoja käsitellään.', "<div><p>We use cookies on this site."]
)
def test_a_short_article_outweighs_a_long_notice(notice):
    notice += " Some firms learn what you read here." * 40 + "</p></div>"
    main = f"<article><h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p></article>"
    for markup in (notice + main, main + notice):
        assert read(page(markup, json_ld({}))).text == PARAGRAPHS[0]


@pytest.mark.parametrize(
    "byline",
    [
        '<p class="byline"><a href="/author/ida">Ida Voss</a><span>3 May 2021</span><a href="#c">12</a></p>',
        '<p class="byline">By Ida Voss on May 3, 2021</p>',
        '<div class="byline-date">By Ida Voss · 4 min read</div>',
        "<div>By Ida Voss, 3 May 2021</div>",
    ],
)
def test_a_byline_may_share_its_line(byline):
    assert read(article(above=byline)).authors == ("Ida Voss",)


@pytest.mark.parametrize(
    ("note", "is_correction"),
    [
        ("<p>Correction, 3 May: The ramp is of steel.</p>", True),
        ("<p>Korrektur: Die Rampe ist aus Stahl.</p>", True),
        ("<p>An earlier version of this article misnamed the island.</p>", True),
        (json_ld({"correction": {"@type": "CorrectionComment", "text": "The ramp is of steel."}}), True),
        (json_ld({"correction": {"@type": "CorrectionComment", "text": ""}}), False),
        ("<p>Correction officers opposed an earlier version of the plan.</p>", False),
        ('<p><a href="/errors">Correction</a></p>', False),
    ],
)
def test_a_correction_is_noticed(note, is_correction):
    assert read(page(f"<h1>{TITLE}</h1>{BODY}{note}")).has_correction == is_correction


@pytest.mark.parametrize(
    ("head", "label", "hints"),
    [
        (json_ld({"@type": ["https://schema.org/OpinionNewsArticle"]}), "", ("OpinionNewsArticle",)),
        ('<meta property="article:opinion" content="true">', "", ("opinion",)),
        ('<meta property="article:opinion" content="false">', "", ()),
        ("", '<span class="sponsor">Sponsored by Marrow Boats</span>', ("Sponsored by",)),
        ("", '<div><a href="/opinion">Opinion</a></div>', ("Opinion",)),
        ("", '<nav><a href="/opinion">Opinion</a></nav><div>Advertisement</div>', ()),
    ],
)
def test_genre_hints_come_from_metadata_and_labels(head, label, hints):
    assert read(page(f"<article>{label}<h1>{TITLE}</h1>{BODY}</article>", head)).genre_hints == hints
