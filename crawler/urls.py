"""Normalizes URLs, and decides which of them mean the same page."""

import re
from urllib.parse import unquote, urljoin, urlsplit

from w3lib.url import safe_url_string

MAX_URL_LENGTH = 2000

_HOST_NAME = re.compile(r"[\w:][\w.:-]*", re.ASCII)
_TRACKING = re.compile(
    r"(utm|at|ns|mc|pk|mtm|itm|hsa|wt|_hs|guce)[_.]\w+|\w*clid|[gw]braid|igshid|mkt_tok|_ga|_gl|guccounter"
    r"|ref_src|referrer|cmp|cmpid|ocid|ncid|icid|intcmp|ito|smid|smtyp|xtor|maca|ftag|taid|traffic_source"
    r"|(php|j)?sess(ion)?id",
    re.IGNORECASE,
)
_VIEW_PARAMETER = re.compile(
    r"_?amp(=.*)?|[^=]+=(amp|rss|feed)|(ref|source|via|mod)=[a-z_.-]+", re.IGNORECASE
)
_VIEW_HOST = re.compile(r"^(www\d?|amp|m|mobile)\.(?=.+\.)")
_VIEW_PATH = re.compile(r"/amp(?=/|$)|\.amp(?=\.html?$|$)|/index\.(html?|php)$")


def web_url(link: str, base: str = "") -> str:
    """Returns the link as an absolute http(s) URL without credentials, or "" if it cannot be one."""
    if not link.strip():
        return ""
    try:
        parts = urlsplit(safe_url_string(urljoin(base, link.strip())))
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not _HOST_NAME.fullmatch(parts.hostname or ""):
        return ""
    url = parts._replace(netloc=parts.netloc.rpartition("@")[2].lower(), fragment="").geturl()
    return url if len(url) <= MAX_URL_LENGTH else ""


def without_tracking(url: str) -> str:
    parts = urlsplit(url)
    kept = (pair for pair in parts.query.split("&") if not _TRACKING.fullmatch(pair.partition("=")[0]))
    return parts._replace(query="&".join(kept)).geturl()


def host_of(url: str) -> str:
    """Returns the host's name, with its port if that is an unusual one."""
    return re.sub(r"\.?(:(80|443)?)?$", "", urlsplit(url).netloc.rpartition("@")[2].lower())


def site_of(url: str) -> str:
    return _VIEW_HOST.sub("", host_of(url))


def same_site(one: str, other: str) -> bool:
    """Returns whether the hosts are the same, or one is a subdomain of the other."""
    shorter, longer = sorted((site_of(one), site_of(other)), key=len)
    return f".{longer}".endswith(f".{shorter}")


def page_path(url: str) -> str:
    """Returns the path without markers of a view, such as /amp. A home page's path is empty."""
    return _VIEW_PATH.sub("", unquote(urlsplit(url).path)).rstrip("/")


def page_key(url: str) -> str:
    """Returns a key shared by URLs that differ only in scheme, www, AMP, tracking parameters and the like."""
    pairs = urlsplit(without_tracking(url)).query.split("&")
    query = "&".join(sorted(unquote(pair) for pair in pairs if pair and not _VIEW_PARAMETER.fullmatch(pair)))
    return site_of(url) + page_path(url) + (f"?{query}" if query else "")


def is_home_page(url: str) -> bool:
    return page_key(url) == site_of(url)


def looks_like_article(url: str) -> bool:
    """Returns whether the URL has a number or a slug, which the URL of a section seldom has."""
    path = page_path(url)
    query = page_key(url).removeprefix(site_of(url) + path)
    name = path.rpartition("/")[2]
    return bool(re.search(r"\d|[-_].+[-_]", name + query) or re.search(r"/\d{4,}/", path))
