import pytest

from crawler.extract import extract
from tests.crawler.extract.pages import BODY, PARAGRAPHS, TITLE, article, json_ld, page, photos, read

SECRET = "The contract for the ramp went to the harbour master's brother, and no one else was asked."
CLOSED = f'<div class="rest"><p>{SECRET}</p></div>'
PART = {"isAccessibleForFree": False, "cssSelector": ".rest"}
FLAG = '<meta itemprop="isAccessibleForFree" content="false">'


@pytest.mark.parametrize(
    "declaration",
    [
        json_ld({"hasPart": PART}),
        json_ld(
            {"hasPart": [PART | {"isAccessibleForFree": "False", "cssSelector": ["p::x(", "div > .rest"]}]}
        ),
        json_ld({"isAccessibleForFree": "https://schema.org/False", "hasPart": {"cssSelector": ".rest"}}),
        json_ld({"@graph": [{"@type": "WebPage", "hasPart": {"@id": "#a"}}, PART | {"@id": "#a"}]}),
        f'<div itemprop="hasPart" itemscope>{FLAG}<meta itemprop="cssSelector" content=".rest"></div>',
    ],
)
def test_text_for_subscribers_is_left_out(declaration):
    assert read(article(CLOSED, above=declaration)).text.splitlines() == PARAGRAPHS


def test_a_page_that_the_user_saved_is_read_whole():
    markup = article(CLOSED, above=json_ld({"hasPart": PART}))
    assert SECRET in extract(markup.encode(), "", is_own_copy=True).text


def test_a_microdata_part_may_hold_the_text_itself():
    markup = article(f'<div itemprop="hasPart" itemscope>{FLAG}<p>{SECRET}</p></div>')
    assert read(markup).text.splitlines() == PARAGRAPHS


def test_a_free_part_is_kept():
    assert SECRET in read(article(CLOSED, json_ld({"hasPart": PART | {"isAccessibleForFree": True}}))).text


def test_a_page_that_is_all_for_subscribers_gives_its_description_at_most():
    main, head = f'<h1>{TITLE}</h1><div class="rest">{BODY}</div>', json_ld({"hasPart": PART})
    assert read(page(main, head)).rejection == "paywall prompt"
    assert read(page(main, head + '<meta name="description" content="It sails.">')).text == "It sails."


def test_nothing_in_a_nosnippet_element_is_quoted():
    figure = f'<figure><img src="/a.jpg"><figcaption data-nosnippet>{SECRET}</figcaption></figure>'
    markup = article(f"<section data-nosnippet><p>{SECRET}</p></section>{figure}")
    markup = markup.replace("on Monday", "on Monday<span data-nosnippet> at <b>six</b> sharp</span>")
    assert read(markup).text.splitlines() == PARAGRAPHS
    assert photos(markup) == [("/a.jpg", "", "")]


@pytest.mark.parametrize("body", ["\n\n".join(PARAGRAPHS), BODY])
def test_a_free_body_is_read_from_json_ld(body):
    markup = page(f"<h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p>", json_ld({"articleBody": body}))
    assert read(markup).text.splitlines() == PARAGRAPHS


@pytest.mark.parametrize(
    ("fields", "sign"),
    [
        ({"isAccessibleForFree": "false"}, ""),
        ({"hasPart": PART}, ""),
        ({}, '<meta property="article:content_tier" content="locked">'),
        ({}, '<div class="paywall">Two pounds a week</div>'),
        ({}, "<p>Already a subscriber? Then please use the button below.</p>"),
        ({}, CLOSED.replace("class", "data-nosnippet class")),
    ],
)
def test_a_body_that_is_withheld_is_not_read_from_json_ld(fields, sign):
    head = json_ld({"articleBody": " ".join([*PARAGRAPHS, SECRET])} | fields)
    assert SECRET not in read(page(f"<h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p>{sign}", head)).text
