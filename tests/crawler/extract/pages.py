"""Small pages to extract from. All the text is fictional and model-written."""

import json

from crawler.extract import extract

URL = "https://news.example/local/ferry-returns"
TITLE = "Ferry returns to Marrow Island"
PARAGRAPHS = [
    "The ferry to Marrow Island sailed again on Monday, eleven weeks after a storm tore its ramp away.",
    "Islanders had relied on fishing boats for post and groceries, and pupils boarded on the mainland.",
    "The harbour board said that the new ramp cost less than expected and should last for forty years.",
    "A second daily crossing will be added in May, if the council agrees to pay for the extra crew.",
]
FIRST_HALF, SECOND_HALF = ("".join(f"<p>{p}</p>" for p in half) for half in (PARAGRAPHS[:2], PARAGRAPHS[2:]))
BODY = FIRST_HALF + SECOND_HALF
MENU = "".join(f'<li><a href="/topic/{n}">Topic {n}</a></li>' for n in range(8))


def page(main, head=""):
    return (
        f'<!doctype html><html lang="en-GB"><head><title>{TITLE} | The Example</title>{head}</head><body>'
        f'<header><a href="/"><img src="/masthead.png"></a><ul>{MENU}</ul></header><main>{main}</main>'
        "<footer><p>The Example is published on every day but Sunday by the Example Trust.</p></footer>"
    )


def article(inside="", head="", above="", below=""):
    """`inside` goes between the two halves of the text, `above` under the headline, `below` after it all."""
    return page(
        f"<article><h1>{TITLE}</h1>{above}<div>{FIRST_HALF}{inside}{SECOND_HALF}</div></article>{below}", head
    )


def json_ld(node):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle"} | node)}</script>'


def read(markup, url=URL):
    return extract(markup.encode(), url)


def photos(markup):
    """Returns each photo as (URL within the site, caption, credit)."""
    images = read(markup).images
    return [(image.url.removeprefix("https://news.example"), image.caption, image.credit) for image in images]
