"""Decides whether a page is an article, and if not, what it is."""

import re

from crawler.extract.hints import BARRIER, WIDGET
from crawler.extract.layout import Layout, Line
from crawler.extract.metadata import PageMetadata
from crawler.extract.prose import prose_weight
from crawler.extract.records import ArticleImage

# These patterns address the reader, which a report about cookies or subscriptions does not.
PROMPTS = {
    "cookie notice": re.compile(
        r"\b(?:we|our partners|(?:this|our) (?:web)?site|wir|diese (?:web)?seite|nous|ce site|utilizamos"
        r"|usamos|utilizziamo|questo sito|wij|vi|używamy|мы)\b[^.]{0,80}\bcookie"
        r"|\b(?:accept|reject|manage) (?:all )?cookies|\byour (?:consent|privacy|cookie)|\bihre einwilligung"
        r"|\bvotre consentement|\bby clicking\b[^.]{0,40}\b(?:accept|agree)"
    ),
    "paywall prompt": re.compile(
        r"\b(?:subscribe|sign in|log in|register|subscription)\b[^.]{0,60}\b(?:continue|keep|to) read"
        r"|\bto (?:continue|keep) reading|\balready (?:a subscriber|a member|have an account)"
        r"|\bsubscribe (?:now|today)|\bget unlimited\b[^.]{0,20}access"
        r"|\b(?:article|story|content) is (?:\w+ ){0,3}(?:for|to) (?:\w+ )?(?:subscribers|members)"
        r"|\byou(?:.ve| have) (?:reached|read|used)\b[^.]{0,40}\b(?:limit|articles)"
        r"|\bjetzt weiterlesen|\b(?:bereits|schon) abonnent|\bréservée? aux abonnés|\bdéjà abonné"
        r"|\bpara (?:seguir|continuar) le[yn]|\bpara (?:suscriptores|assinantes)|\briservato agli abbonati"
        r"|有料会員|会員限定"
    ),
    "error page": re.compile(
        r"\bpage (?:that )?you(?:.re| are| were)? (?:looking for|requested)|\bchecking your browser"
        r"|\bverify (?:that )?you(?:.re| are) (?:a )?human|\byou (?:do not|don.t) have permission to access"
    ),
    "needs JavaScript": re.compile(
        r"\b(?:enable|turn on|activate) (?:javascript|js)\b|\bjavascript is (?:disabled|required)"
    ),
}
MAX_NOTICE_LENGTH = 1500  # A longer text is an article, even if it has a prompt in it.
MIN_ARTICLE_LENGTH = 100  # A page that declares itself an article may be shorter.
MIN_EXCERPT_LENGTH = 250  # text left beside a prompt
MIN_TEASERS = 4


def without_prompts(text: list[Line]) -> list[Line]:
    return text if _size(text) > MAX_NOTICE_LENGTH else [line for line in text if not _prompt_kind(line)]


def find_rejection(
    layout: Layout, text: list[Line], photos: list[ArticleImage], metadata: PageMetadata
) -> str:
    """Returns why the page is not an article, or "" if it is one."""
    if layout.lines and layout.boxes[0].element.find("*/*") is None:
        return "not HTML"  # There is only the <html> and <body> that the parser puts around any bytes.
    if not metadata.article and _is_index(layout, text, metadata):
        return "section index"
    if sum(bool(photo.caption) for photo in photos) > 1:
        return ""  # A gallery needs no text.
    kept = without_prompts(text)
    if len(kept) < len(text) and _size(kept) < max(MIN_EXCERPT_LENGTH, _size(text) / 2):
        return next(filter(None, map(_prompt_kind, text)))
    if _size(kept) >= MIN_ARTICLE_LENGTH:
        return ""
    if metadata.declares_article and (kept or any(photo.caption for photo in photos)):
        return ""
    notices = (
        line
        for line in layout.lines
        if line.box.context & (BARRIER | WIDGET) != WIDGET and prose_weight(line)
    )
    return next(filter(None, map(_prompt_kind, notices)), "no article text")


def _is_index(layout: Layout, text: list[Line], metadata: PageMetadata) -> bool:
    """Returns whether the page is linked headlines, with little text but the blurb under each."""
    teasers = {line.index for line in layout.lines if line.link_density > 0.8 and line.size > 25}
    if len(teasers) < MIN_TEASERS:
        return False
    blurbs = [
        line for line in text if line.size < 500 and not teasers.isdisjoint(range(line.index - 3, line.index))
    ]
    if len(blurbs) >= MIN_TEASERS and _size(blurbs) > 0.7 * _size(text):
        return not metadata.tag("article:published_time")
    return _size(text) < MIN_EXCERPT_LENGTH and not metadata.declares_article and len(text) < 2


def _prompt_kind(line: Line) -> str:
    text = line.text[:MAX_NOTICE_LENGTH].lower()
    return next((reason for reason, pattern in PROMPTS.items() if pattern.search(text)), "")


def _size(lines: list[Line]) -> float:
    return sum(line.size for line in lines)
