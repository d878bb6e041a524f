"""Whether to believe a page's canonical link. A wrong one would fold many articles into one."""

import re
from urllib.parse import urlsplit

from crawler.urls import is_home_page, looks_like_article, page_key, page_path, same_site, web_url

_IDENTIFIER = re.compile(r"(^|&)(p|\w*id|article|story|item)=", re.IGNORECASE)
_PART = re.compile(r"/(full|all|(page/)?\d)")


def believed_canonical(claim: str, url: str) -> str:
    """The address under which to keep the page found at `url`."""
    canonical = web_url(claim, url)
    return canonical if canonical and _is_credible(canonical, url) else url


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
