"""Collects what a page says about its kind, such as opinion or advertising, for a later stage to judge."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from crawler.extract.layout import Box
from crawler.extract.markup import clean_text, collapse_whitespace
from crawler.extract.metadata import PageMetadata

FLAG_TAGS = {"article:opinion": "opinion", "article:sponsored": "sponsored", "sponsored": "sponsored"}
GENRE_TAGS = ("genre", "article:type", "article_type", "article-type", "articletype")
# "Advertisement" and "Anzeige" are missing, since they label the adverts beside any article.
LABEL = re.compile(
    r"\W*(opinions?|op-ed|editorial|comment(?:ary)?|column|analysis|satire|press release|advertorial"
    r"|sponsored(?: (?:content|post|article|story))?|(?:paid|partner|branded) (?:content|post)"
    r"|advertis(?:ement|ing) feature|(?:sponsored|paid for) by(?= )|meinung|kommentar|gastbeitrag|kolumne"
    r"|gesponsert|tribune|éditorial|chronique|(?:contenu )?sponsorisé|publireportage|opinión|opinião|opinione"
    r"|editoriale|(?:contenido|conteúdo) patrocinado|(?:contenuto )?sponsorizzato|opinie|gesponsord|debatt?"
    r"|ledare|annonsørinnhold)(?:(?<=by) .*|\W*)",
    re.I,
)
MAX_HINTS = 8
MAX_HINT_LENGTH = 60
MAX_LABEL_ELEMENTS = 6  # A larger neighbour of the headline is a menu, or the text.


def find_genre_hints(metadata: PageMetadata, headline: Box | None) -> tuple[str, ...]:
    hints = [
        *(name.rpartition("/")[2] for name in metadata.texts(metadata.article.get("@type"))),
        *(hint for name, hint in FLAG_TAGS.items() if metadata.tag(name).lower() in ("true", "yes", "1")),
        *(_labels_beside(headline.element) if headline else ()),
        *metadata.texts(metadata.article.get("genre")),
        *(clean_text(metadata.tag(name)) for name in GENRE_TAGS),
    ]
    return tuple(dict.fromkeys(hint for hint in hints if 0 < len(hint) <= MAX_HINT_LENGTH))[:MAX_HINTS]


def _labels_beside(headline: HtmlElement) -> Iterator[str]:
    """Reads the tree, since the layout leaves out a label whose class is that of an advert."""
    neighbours = [headline, *islice(headline.itersiblings(), 2)]
    for element in (headline, *islice(headline.iterancestors(), 2)):
        if element.tag in ("article", "main", "body"):
            break
        neighbours += islice(element.itersiblings(preceding=True), 2)
    for neighbour in neighbours:
        inside = list(islice(neighbour.iter(), MAX_LABEL_ELEMENTS + 1))
        if len(inside) > MAX_LABEL_ELEMENTS or any(inner.tag in ("nav", "button") for inner in inside):
            continue
        for inner in inside:
            label = LABEL.fullmatch(collapse_whitespace((inner.text or "")[:200]))
            if label and not inner.get("href", "").rpartition("#")[2].startswith("comment"):
                yield label[1]
