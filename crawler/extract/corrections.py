"""Tells whether a page says that its article has been corrected."""

import re

from crawler.extract.hints import COMMENTS, PROMOTION
from crawler.extract.layout import Layout, Line
from crawler.extract.metadata import PageMetadata, has_type

# A label opens its line. Before a colon it may have a date; alone, it is the heading of a note.
LABEL = re.compile(
    r"[\W_]{0,3}(?:correction|corrected|clarification|korrektur(?:hinweis)?|berichtigung|richtigstellung"
    r"|rectificatif|erratum|corrección|rectificación|fe de errores|correção|erramos|correzione|rettifica"
    r"|correctie|rectificatie|rättelse|rettelse|oikaisu|sprostowanie|oprava|düzeltme|исправление|поправка"
    r"|訂正|정정|更正)(?:$| ?[:：】\]]|\.| [–—-] |[ ,(]+(?:\w+\.? ){0,2}\d[^:]{0,30}:)",
    re.I,
)
NOTE = re.compile(
    r"\b(?:(?:earlier|previous|original) version (?:of this (?:article|story|report|post|piece)"
    r"|(?:wrongly|incorrectly|mistakenly|misstated))"
    r"|this (?:article|story|report|post|piece) (?:was|has been) (?:amended|corrected|updated to correct)"
    r"|(?:früheren|vorherigen|ersten) (?:version|fassung) (?:dieses|des) (?:artikel|text|beitrag)"
    r"|(?:version précédente|précédente version|première version) de cet article"
    r"|versión anterior de est[ea] (?:artículo|noticia|nota)|versão anterior dest[ea] (?:texto|artigo|report)"
    r"|versione precedente di questo articolo|eerdere versie van dit (?:artikel|bericht)"
    r"|tid\w+ vers[ij]on av (?:artikeln|texten|denne))"
)
MAX_NOTE_OPENING = 200
LINES_AROUND = 8  # A note stands this near to the start or the end of the text.


def has_correction(layout: Layout, text: list[Line], metadata: PageMetadata) -> bool:
    # Some templates declare an empty correction on every page.
    if metadata.article_value("correction", "text") or metadata.tag("correction"):
        return True
    if any(has_type(node, "CorrectionComment") and node.get("text") for node in metadata.nodes):
        return True
    if not text:
        return False
    first, last = text[0].index, text[-1].index
    edges = layout.lines[max(first - LINES_AROUND, 0) : first] + layout.lines[last : last + LINES_AROUND]
    return any(
        LABEL.match(line.text) or NOTE.search(line.text[:MAX_NOTE_OPENING].lower())
        for line in {*edges, *text[:2], *text[-3:]}
        if line.link_density < 0.5 and not line.box.context & (COMMENTS | PROMOTION)
    )
