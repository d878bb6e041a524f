"""Whether to believe a page's canonical link. A wrong one would fold many articles into one."""

import hashlib
import re
from urllib.parse import urlsplit

from crawler.records import Article
from crawler.urls import is_home_page, looks_like_article, page_key, page_path, same_site, web_url

_IDENTIFIER = re.compile(r"(^|&)(p|\w*id|article|story|item)=", re.IGNORECASE)
_PART = re.compile(r"/(full|all|(page/)?\d)")
_SERIAL = re.compile(r"(?!20\d{6}$)(?=.*\d)\w{6,}")  # but no date
_OPENING = 100  # characters


def believed_canonical(claim: str, url: str) -> str:
    """The page's canonical link if that can be an article's on its site, and else `url`."""
    canonical = web_url(claim, url)
    return canonical if canonical and _is_credible(canonical, url) else url


def is_borne_out(canonical: str, url: str, title: str) -> bool:
    """Whether the page's own address or headline shows the link to name this article, and not another."""
    claimed, own = page_path(canonical), page_path(url)
    if claimed == own:
        return _parameters(canonical) <= _parameters(url)
    claimed_name, own_name = _name(canonical), _name(url)
    if own.startswith(f"{claimed}/") or any(map(_SERIAL.fullmatch, claimed_name & own_name)):
        return True
    if claimed.rpartition("/")[0] == own.rpartition("/")[0] != "":
        return False  # neighbours, such as /town/fire-update and /town/fire-update-2
    return bool(own_name and own_name <= claimed_name) or claimed_name <= words_of(title)


def content_key(canonical: str, article: Article) -> str:
    """An alias that is equal for pages with one canonical link only if they also read alike."""
    opening = f"{article.title}\n{article.text[:_OPENING]}"
    return f"{page_key(canonical)}#{hashlib.sha256(opening.encode()).hexdigest()[:12]}"


def _parameters(url: str) -> set[str]:
    return set(page_key(url).partition("?")[2].split("&")) - {""}


def _name(url: str) -> set[str]:
    """The words of the last step of the path, and of the parameters' values."""
    step = re.sub(r"\.[a-z]{3,5}$", "", page_path(url).rpartition("/")[2])
    return words_of(" ".join([step, *(pair.partition("=")[2] for pair in _parameters(url))]))


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _is_credible(canonical: str, url: str) -> bool:
    if page_key(canonical) == page_key(url):
        return True
    if not same_site(canonical, url) or is_home_page(canonical):
        return False
    claimed, own = page_path(canonical), page_path(url)
    if claimed == own:  # /story?id=7 is not /story
        loses_identifier = _IDENTIFIER.search(urlsplit(url).query) and not urlsplit(canonical).query
        return looks_like_article(canonical) or not loses_identifier
    if own.startswith(f"{claimed}/"):  # its section, unless the rest only names a view
        rest = own.removeprefix(claimed)
        return rest == "/print" or (looks_like_article(canonical) and bool(_PART.fullmatch(rest)))
    return looks_like_article(canonical) or claimed.rpartition("/")[2] == own.rpartition("/")[2]
