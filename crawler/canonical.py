"""Decides whether to trust a page's canonical link. A wrong one would merge many articles into one."""

import hashlib
import re
from urllib.parse import urlsplit

from crawler.extract import ExtractedArticle
from crawler.records import CrawledArticle
from crawler.urls import is_home_page, looks_like_article, page_key, page_path, same_site, site_of, web_url

_IDENTIFIER = re.compile(r"(^|&)(p|\w*id|article|story|item)=", re.IGNORECASE)
_VIEW_SUFFIX = re.compile(r"/(full|all|(page/)?\d)")
_SERIAL_NUMBER = re.compile(r"(?!20\d{6}$)(?=.*\d)\w{6,}")  # A date is not a serial number.
_OPENING_CHARACTERS = 100  # characters
MIN_DISTINCTIVE_TEXT = 400  # characters


def plausible_canonical(declared: str, url: str) -> str:
    """Returns the declared canonical URL if it can be an article's on the same site, and otherwise `url`."""
    canonical = web_url(declared, url)
    return canonical if canonical and _is_plausible(canonical, url) else url


def is_confirmed_canonical(canonical: str, url: str, title: str) -> bool:
    """Returns whether the page's own URL or headline shows that the canonical URL names this article."""
    declared, own = page_path(canonical), page_path(url)
    if declared == own:
        return _parameters(canonical) <= _parameters(url)
    declared_words, own_words = _slug_words(canonical), _slug_words(url)
    if own.startswith(f"{declared}/") or share_serial_number(canonical, url):
        return True
    if declared.rpartition("/")[0] == own.rpartition("/")[0] != "":
        return False  # siblings, such as /town/fire-update and /town/fire-update-2
    return bool(own_words and own_words <= declared_words) or declared_words <= words_of(title)


def share_serial_number(one: str, other: str) -> bool:
    return any(map(_SERIAL_NUMBER.fullmatch, _slug_words(one) & _slug_words(other)))


def content_key(canonical: str, article: CrawledArticle) -> str:
    """Returns an alias that pages with one canonical URL share only if their titles and openings match."""
    opening = f"{article.title}\n{article.text[:_OPENING_CHARACTERS]}"
    return f"{page_key(canonical)}#{hashlib.sha256(opening.encode()).hexdigest()[:12]}"


def text_key(url: str, page: ExtractedArticle) -> str:
    """Returns an alias that outlasts a new headline and URL, or "" if other pages may have the same text.

    A site's standing notice is short, or undated, or has little to do with the headline above it.
    """
    if len(page.text) < MIN_DISTINCTIVE_TEXT or not page.published:
        return ""
    headline = {word for word in words_of(page.title) if len(word) > 3}
    if not headline or 4 * len(headline & words_of(page.text)) < len(headline):
        return ""
    content = f"{page.published.date()}\n{page.text}".encode(errors="ignore")
    return f"{site_of(url)}#text-{hashlib.sha256(content).hexdigest()[:16]}"


def _parameters(url: str) -> set[str]:
    return set(page_key(url).partition("?")[2].split("&")) - {""}


def _slug_words(url: str) -> set[str]:
    """Returns the words in the last segment of the path and in the query's values."""
    segment = re.sub(r"\.[a-z]{3,5}$", "", page_path(url).rpartition("/")[2])
    return words_of(" ".join([segment, *(pair.partition("=")[2] for pair in _parameters(url))]))


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _is_plausible(canonical: str, url: str) -> bool:
    if page_key(canonical) == page_key(url):
        return True
    if not same_site(canonical, url) or is_home_page(canonical):
        return False
    declared, own = page_path(canonical), page_path(url)
    if declared == own:  # For example, /story?id=7 is not /story.
        loses_identifier = _IDENTIFIER.search(urlsplit(url).query) and not urlsplit(canonical).query
        return looks_like_article(canonical) or not loses_identifier
    # The canonical URL is the page's section, unless the rest only names a view.
    if own.startswith(f"{declared}/"):
        rest = own.removeprefix(declared)
        return rest == "/print" or (looks_like_article(canonical) and bool(_VIEW_SUFFIX.fullmatch(rest)))
    return looks_like_article(canonical) or declared.rpartition("/")[2] == own.rpartition("/")[2]
