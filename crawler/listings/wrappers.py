"""Recognizes entries that stand for another outlet's article: link posts and aggregators' entries."""

import re
from dataclasses import replace

from crawler.canonical import words_of
from crawler.listings.listing import make_link
from crawler.listings.markup import one_line, parse_fragment
from crawler.records import ArticleLink
from crawler.urls import looks_like_article, page_path, same_site, site_of

# An entry with more words of its own is an article that happens to have a link.
MAX_WORDS_WITH_HEADLINE = 12
MAX_WORDS_WITHOUT_HEADLINE = 60

_POINTER = re.compile(r"\W*(link|source)\W*|(https?://)?[\w.-]+\.\w+/\S*|https?://\S+", re.IGNORECASE)
_MEDIA_FILE = re.compile(r"\.(jpe?g|png|gifv?|webp|pdf|mp[34])$", re.IGNORECASE)


def find_linked_article(post: ArticleLink, body: str, has_headline: bool) -> str:
    """Returns the URL of the one article that a post on the feed's own site only points at, or ""."""
    if "<a" not in body.lower() or not same_site(post.url, post.source):
        return ""
    fragment = parse_fragment(body)
    own_words = " ".join(fragment.xpath("//text()[not(ancestor::a)]")).split()
    if len(own_words) > (MAX_WORDS_WITH_HEADLINE if has_headline else MAX_WORDS_WITHOUT_HEADLINE):
        return ""
    targets = {}
    for anchor in fragment.iterfind(".//a[@href]"):
        target, label = make_link(anchor.get("href", ""), post.url), one_line(anchor.text_content())
        if target is None:
            continue
        is_most_of_post = len(label.split()) > max(len(own_words), 2) and looks_like_article(target.url)
        is_outside = not same_site(target.url, post.url)
        if _POINTER.fullmatch(label) or (is_outside and (label == post.title or is_most_of_post)):
            targets[target.key] = target.url
    if len(targets) != 1:
        return ""
    [(key, url)] = targets.items()
    is_own_page = f"{post.key}/".startswith(f"{key}/") or key.startswith(f"{post.key}/")
    return "" if is_own_page or _MEDIA_FILE.search(page_path(url)) else url


def unwrap_link_post(post: ArticleLink, url: str) -> ArticleLink:
    """Returns a link to the article at `url`, without the poster's name and remarks, or else the post."""
    target = make_link(url, post.source)
    if target is None:
        return post
    outlet = "" if same_site(target.url, post.url) else site_of(target.url)
    return replace(post, key=target.key, url=target.url, outlet=outlet, authors=(), summary="", text="")


def credit_outlet(link: ArticleLink, outlet: str) -> ArticleLink:
    """Names the outlet of an aggregator's entry, and takes that name off the headline."""
    title = re.sub(rf"\s[-–—|·]\s{re.escape(outlet)}$", "", link.title)
    repeats_headline = words_of(link.summary) <= words_of(f"{title} {outlet}")
    return replace(link, title=title, outlet=outlet, summary="" if repeats_headline else link.summary)
