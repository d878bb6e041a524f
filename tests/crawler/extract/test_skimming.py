import pytest

from tests.crawler.extract.pages import PARAGRAPHS, TITLE, page, read

LONG = [f"{first} {second}" for first in PARAGRAPHS for second in PARAGRAPHS]
OPENING, REST = ("".join(f"<p>{text}</p>" for text in half) for half in (LONG[:8], LONG[8:]))
LEAD = '<figure><img src="/lead.jpg"><figcaption>The ferry at dawn.</figcaption></figure>'
TEASER = '<div class="related"><a href="/fares"><img src="/fares.jpg">Fares rise</a><p>And why.</p></div>'
HEAD = '<meta property="og:image" content="/lead.jpg">'
CLAIM = '<meta property="og:type" content="article">'


@pytest.mark.parametrize(
    "main",
    [
        f"{TEASER}{LEAD}<article><h1>{TITLE}</h1>{OPENING}{TEASER}{REST}</article>{TEASER}",
        f'<div class="banner">{LEAD}</div><div class="sidebar-layout"><h1>{TITLE}</h1>{OPENING}{REST}</div>',
        f'<h1>{TITLE}</h1>{LEAD}<div>{OPENING}<div class="advert">{REST}</div></div>',
        f"<div><h1>{TITLE}</h1>{LEAD}<div class='text'>{OPENING}</div></div>"
        f"<div><div class='text'>{REST}</div></div>",
    ],
    ids=["teasers", "misleading names", "unclosed advert", "split body"],
)
def test_skimming_a_declared_article_loses_nothing(main):
    skimmed, read_in_full = read(page(main, HEAD + CLAIM)), read(page(main, HEAD))
    assert skimmed == read_in_full
    assert skimmed.text.splitlines() == LONG
    assert [image.caption for image in skimmed.images] == ["The ferry at dawn."]
