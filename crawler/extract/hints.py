"""Guesses an element's purpose from its tag and from names such as its classes.

A set of hints is a plain int of bits, because enum.Flag runs Python code for every & and |.
"""

import re
from functools import lru_cache

from lxml.html import HtmlElement

BODY = 1 << 0
STANDFIRST = 1 << 1
FIGURE = 1 << 2
CAPTION = 1 << 3
CREDIT = 1 << 4
BYLINE = 1 << 5
DATE = 1 << 6
WIDGET = 1 << 7  # part of the article, but not its text: tools, tags, notes
PROMOTION = 1 << 8  # teasers, adverts, newsletters
COMMENTS = 1 << 9
BARRIER = 1 << 10  # asks for consent or a subscription
HIDDEN = 1 << 11
SCREEN_READER = 1 << 12  # for screen readers only
QUOTE = 1 << 13
PLAYER = 1 << 14
NAVIGATION = 1 << 15  # the site's menus
PAYWALL = 1 << 16  # the text that is for sale, or the prompt to buy it
NO_SNIPPET = 1 << 17  # text that the publisher asks not to be quoted

NOT_TEXT = (
    CAPTION
    | CREDIT
    | BYLINE
    | DATE
    | WIDGET
    | PLAYER
    | PROMOTION
    | COMMENTS
    | BARRIER
    | HIDDEN
    | SCREEN_READER
)

# A pattern matches from the start of a word in a name. Where two match the same word, the first wins.
VOCABULARY = {
    CAPTION: r"caption|cutline|legend|bild ?(unter|text)|bildetekst|billedtekst|didascalia|bijschrift"
    r"|onderschrift|epigrafe|pie ?(de )?foto|podpis"
    r"|(image|img|photo|foto|picture|pic|fig|figure) ?(desc|text|txt|title|sub|info|footer|meta|cap(\b|t))",
    CREDIT: r"credit|(image|img|photo|foto)credit|copyright|attribution|photographer|fotograf|source\b|quelle"
    r"|rights\b|licen[sc]e",
    BODY: r"(article|story|post|entry|news|content|main|rich) ?(body|content|text)|body ?(text|copy|content)",
    STANDFIRST: r"stand ?first|lead\b|lede\b|lead(in|text)|dec?k\b|sub ?(title|head|titul)|summary|excerpt"
    r"|intro|abstract|chap(o|eau)\b|ingress|vorspann|entradilla|bajada|perex|sommario|preamble|description"
    r"|strapline|manchet|spot\b",
    FIGURE: r"figure|image|img|photo|foto|picture|bild|media\b|galler|galeri|slide|carousel|swiper",
    BYLINE: r"by ?line|author|autor|auteur|writer|contributor|avatar|bio\b|profile|signature|journalist",
    DATE: r"date\b|dateline|time\b|timestamp|datetime|datum|fecha|publish(ed|date)|pubdate|posted|updated",
    PLAYER: r"player|jwplayer|video|audio|podcast",
    WIDGET: r"shar(e|ing)|social|tags\b|tag ?(list|cloud)|keywords|topics|tool ?(bar|s\b|tip)|breadcrumb"
    r"|meta(data|info)?\b|postmeta|pagina|pager|print\b|button|btn\b|rating|vote|poll\b"
    r"|feedback|disclaimer|disclosure|toc\b|kicker|overline|icon\b|logo\b|badge|counter|actions\b|follow"
    r"|bookmark|nocontent",
    PROMOTION: r"related|recommend|recirc|teaser|promo(tion|s)?\b|read ?(more|also|next)|also ?read|see ?also"
    r"|more ?(stories|news|articles|from|on\b|links)|most ?(read|popular|viewed)|popular|trending|latest"
    r"|similar|suggest|relacionad|correlat|lire ?aussi|next ?(article|story|post)|prev(ious)?\b|sidebar|aside"
    r"|rail\b|ads?\b|advert|adslot|adunit|sponsor|werbung|anzeige|publicidad|banner|outbrain|taboola"
    r"|affiliate|newsletter|sign ?up|subscri(be|ption)\b|donat|cta\b|complementary",
    PROMOTION | NAVIGATION: r"footer|nav\b|navbar|navigation|menu|masthead|contentinfo|dropdown",
    COMMENTS: r"comments?\b|comment(list|form)|kommentare|comentarios|commentaires|disqus|replies|respond\b",
    BARRIER: r"cookie|consent|gdpr|cmp\b|log ?in\b|modal|popup|dialog|offer",
    PAYWALL: r"paywall|regwall",
    SCREEN_READER: r"sr only|visually ?hidden|screen ?reader|(show|visible) for sr",
}
HINT_BY_GROUP = list(VOCABULARY)
# An empty group closes each pattern and so tells which one matched, at no cost to those that fail.
HINT_PATTERN = re.compile(
    " (?:{})".format("|".join(f"(?:{p.replace('(', '(?:')})()" for p in VOCABULARY.values()))
)
WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These names give a state, a style or the article's topics, and not the element's purpose.
INCIDENTAL = re.compile(
    r"(?:has|with|without|no|not|is|tag|category|format)[-_]|.*[-_](?:with|has|no)[-_]"
    r"|.*slide[-_]+prev"
)
MAX_NAME_LENGTH = 100

NAMING_ATTRIBUTES = frozenset({
    "class", "id", "role", "itemprop", "slot", "data-testid", "data-test-id", "data-test", "data-qa",
    "data-cy", "data-component", "data-component-name", "data-module", "data-block", "data-type",
})  # fmt: skip
TAG_HINTS = {
    "figure": FIGURE,
    "picture": FIGURE,
    "figcaption": CAPTION,
    "blockquote": QUOTE,
    "time": DATE,
    "address": BYLINE,
    "aside": PROMOTION,
    "footer": WIDGET,
    "nav": PROMOTION | NAVIGATION,
    "button": WIDGET,
    "label": WIDGET,
    "form": WIDGET,
    "video": PLAYER,
    "audio": PLAYER,
    "dialog": BARRIER,
    "noscript": HIDDEN,
}


def hints_of(element: HtmlElement, tag: str) -> int:
    hints = _hints_in_names(tag) if "-" in tag else 0
    for attribute, value in element.items():
        if attribute in NAMING_ATTRIBUTES:
            hints |= _hints_in_names(value)
        elif attribute == "hidden" or (attribute == "style" and "display:none" in value.replace(" ", "")):
            hints |= HIDDEN
        elif attribute == "data-nosnippet":
            hints |= NO_SNIPPET
    if tag == "aside" and hints & FIGURE:
        return hints
    return hints | TAG_HINTS.get(tag, 0)


@lru_cache(maxsize=8192)
def _hints_in_names(names: str) -> int:
    hints = 0
    for name in names.split():
        hints |= _hints_in_name(name[:MAX_NAME_LENGTH])
    return hints


@lru_cache(maxsize=16384)
def _hints_in_name(name: str) -> int:
    if name in ("hidden", "hide"):
        return HIDDEN
    if ":" in name or "[" in name:  # a utility class, such as "md:w-[40px]"
        return 0
    hints = 0
    for found in HINT_PATTERN.finditer(" " + " ".join(WORDS.findall(name)).lower()):
        hints |= HINT_BY_GROUP[(found.lastindex or 0) - 1]
    return 0 if hints and INCIDENTAL.match(name) else hints
