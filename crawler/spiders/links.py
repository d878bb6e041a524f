"""Follows a link to its article, which is stored once however many URLs it has."""

import re
from dataclasses import replace
from functools import partial

from crawler.articles import accept_page, build_article
from crawler.canonical import words_of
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

_LOGIN_OR_CONSENT = re.compile(
    r"[/.](consent|log-?in|sign-?in|subscribe|subscriptions?|register|paywall)([/.]|$)", re.I
)


class _AlreadySeenError(ExcludedError):
    def __init__(self, target: ArticleLink) -> None:
        super().__init__("known under another address")
        self.target = target


class LinkFollower:
    def __init__(self, client: PoliteSpider | RemoteFetcher, deduplicator: LinkDeduplicator) -> None:
        self._client, self._deduplicator = client, deduplicator
        self._found: dict[str, set[int]] = {}  # hashes of title and text, by each key of an article

    async def follow(self, link: ArticleLink) -> ArticleFound | PageSkipped | DeadLink:
        try:
            return await self._read(link)
        except NotFoundError as error:
            return DeadLink(link, str(error), self._deduplicator.mark_dead(link))
        except _AlreadySeenError as seen:
            return PageSkipped(link, str(seen), spares=self._deduplicator.add_spares([seen.target]))
        except FetchError as error:
            if error.should_retry(link.failures):
                return PageSkipped(link, str(error), try_again=True)
            if isinstance(error, ExcludedError):
                return PageSkipped(link, str(error))
            return _from_listing(link, str(error), Permissions())

    async def _read(self, link: ArticleLink) -> ArticleFound | PageSkipped:
        check_url = partial(self._check_url, link)
        response, page = await self._client.fetch(link.url, PAGE, read_page, check_url)
        url = without_tracking(response.url)
        permissions = read_permissions([*page.robots, *robots_headers(response)])
        if page_key(url) != link.key and (_is_login_or_consent(url, page) or _is_notice(url, page, link)):
            # This check comes first, since such a page's noindex is not the article's.
            raise UnreadableError("redirected to a login or consent page")
        try:
            found = accept_page(link, page, url, permissions)
        except UnreadableError as error:
            return _from_listing(link, str(error), permissions)

        article = found.article
        hashes = {hash(article.title), hash(article.text)}
        if hashes.isdisjoint(self._found.get(article.key, hashes)):  # another article has this canonical URL
            article = replace(article, key=page_key(url), url=url)
        # Only the first and last URL are aliases: a redirect between them may serve every article.
        aliases = tuple(sorted({link.key, page_key(url), *found.aliases} - {article.key}))
        for key in (article.key, *aliases):
            self._found.setdefault(key, hashes)
        return ArticleFound(link, article, aliases)

    def _check_url(self, link: ArticleLink, url: str) -> None:
        key = page_key(url)
        is_redirect = key != link.key
        if is_redirect and is_home_page(url):
            raise UnreadableError("redirected to the home page")
        if key in self._found or (is_redirect and not self._deduplicator.is_unclaimed(key)):
            raise _AlreadySeenError(replace(link, key=key, url=without_tracking(url)))


def _is_login_or_consent(url: str, page: ExtractedArticle) -> bool:
    without_query = url.partition("?")[0]  # the query often holds the article's URL
    return bool(
        _LOGIN_OR_CONSENT.search(without_query) or (page.rejection and not looks_like_article(without_query))
    )


def _is_notice(url: str, page: ExtractedArticle, link: ArticleLink) -> bool:
    """Detects a page such as /not-available-here, with no number and little of the listed headline."""
    path, listed = page_path(url), words_of(link.title)
    return not re.search(r"\d", path) and 3 * len(listed & words_of(f"{page.title} {path}")) < len(listed)


def _from_listing(link: ArticleLink, reason: str, permissions: Permissions) -> ArticleFound | PageSkipped:
    if not link.title:
        return PageSkipped(link, reason)
    return ArticleFound(
        link, build_article(link, ExtractedArticle(), link.url, permissions), page_error=reason
    )
