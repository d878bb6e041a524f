"""From a lead to its article, stored once whatever addresses it goes by."""

import re
from dataclasses import replace
from functools import partial

from crawler.articles import build_article
from crawler.canonical import content_key, is_confirmed_canonical, plausible_canonical, words_of
from crawler.errors import ExcludedError, FetchError, NotFoundError, UnreadableError
from crawler.extract import ExtractedArticle
from crawler.permissions import Permissions, read_permissions
from crawler.readers import read_page
from crawler.records import ArticleFound, ArticleLink, DeadLink, PageSkipped
from crawler.remote.client import RemoteFetcher
from crawler.spiders.deduplicator import LinkDeduplicator
from crawler.urls import is_home_page, looks_like_article, page_key, page_path, without_tracking
from crawler.web.fetcher import PAGE
from crawler.web.responses import robots_headers
from crawler.web.spider import PoliteSpider

_WALL = re.compile(r"[/.](consent|log-?in|sign-?in|subscribe|subscriptions?|register|paywall)([/.]|$)", re.I)


class _KnownError(ExcludedError):
    def __init__(self, target: ArticleLink) -> None:
        super().__init__("known under another address")
        self.target = target


class LinkFollower:
    def __init__(self, fetching: PoliteSpider | RemoteFetcher, deduplicator: LinkDeduplicator) -> None:
        self._fetching, self._deduplicator = fetching, deduplicator
        self._found: dict[str, set[int]] = {}  # the marks of this crawl's articles, by each of their keys

    async def follow(self, link: ArticleLink) -> ArticleFound | PageSkipped | DeadLink:
        try:
            return await self._read(link)
        except NotFoundError as error:
            return DeadLink(link, str(error), self._deduplicator.mark_dead(link))
        except _KnownError as known:
            return PageSkipped(link, str(known), spares=self._deduplicator.add_spares([known.target]))
        except FetchError as error:
            if error.should_retry(link.failures):
                return PageSkipped(link, str(error), try_again=True)
            if isinstance(error, ExcludedError):
                return PageSkipped(link, str(error))
            return _from_listing(link, str(error), Permissions())

    async def _read(self, link: ArticleLink) -> ArticleFound | PageSkipped:
        check_url = partial(self._refuse_known, link)
        response, page = await self._fetching.fetch(link.url, PAGE, read_page, check_url)
        url = without_tracking(response.url)
        allowed = read_permissions([*page.robots, *robots_headers(response)])
        if page_key(url) != link.key and (_is_wall(url, page) or _is_notice(url, page, link)):
            raise UnreadableError(
                "redirected to a login or consent page"
            )  # whose noindex is not the article's
        if not allowed.index:
            raise ExcludedError("marked noindex")
        if page.rejection or not (page.title or link.title):
            return _from_listing(link, page.rejection or "no title", allowed)

        claim = without_tracking(plausible_canonical(page.canonical, url))
        article = build_article(
            link, page, claim if is_confirmed_canonical(claim, url, page.title) else url, allowed
        )
        marks = {hash(article.title), hash(article.text)}
        if marks.isdisjoint(self._found.get(article.key, marks)):  # two articles claim one address
            article = build_article(link, page, url, allowed)
        # Only the first and last address: a stop between, to set a cookie say, may serve every article.
        aliases = tuple(sorted({link.key, page_key(url), content_key(claim, article)} - {article.key}))
        for key in (article.key, *aliases):
            self._found.setdefault(key, marks)
        return ArticleFound(link, article, aliases)

    def _refuse_known(self, link: ArticleLink, url: str) -> None:
        key = page_key(url)
        elsewhere = key != link.key
        if elsewhere and is_home_page(url):
            raise UnreadableError("redirected to the home page")
        if key in self._found or (elsewhere and not self._deduplicator.is_unclaimed(key)):
            raise _KnownError(replace(link, key=key, url=without_tracking(url)))


def _is_wall(url: str, page: ExtractedArticle) -> bool:
    without_query = url.partition("?")[0]  # which often holds the article's address
    return bool(_WALL.search(without_query) or (page.rejection and not looks_like_article(without_query)))


def _is_notice(url: str, page: ExtractedArticle, link: ArticleLink) -> bool:
    """A page such as /not-available-in-your-region: no number, and little of the listed headline."""
    path, listed = page_path(url), words_of(link.title)
    return not re.search(r"\d", path) and 3 * len(listed & words_of(f"{page.title} {path}")) < len(listed)


def _from_listing(link: ArticleLink, reason: str, allowed: Permissions) -> ArticleFound | PageSkipped:
    if not link.title:
        return PageSkipped(link, reason)
    return ArticleFound(link, build_article(link, ExtractedArticle(), link.url, allowed), page_error=reason)
