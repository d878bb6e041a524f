"""Follows a link to its article, which is stored once however many URLs it has."""

import re
from dataclasses import replace

from scrapy.http import Response

from crawler.articles import accept_page
from crawler.canonical import share_serial_number, text_key, words_of
from crawler.errors import KNOWN_ELSEWHERE, ExcludedError, FetchError, NotFoundError, UnreadableError
from crawler.extract import ExtractedArticle
from crawler.permissions import Permissions, read_permissions
from crawler.readers import read_page
from crawler.records import ArticleFound, ArticleGone, ArticleLink, DeadLink, PageSkipped
from crawler.remote.client import RemoteFetcher
from crawler.spiders.deduplicator import LinkDeduplicator
from crawler.spiders.outcomes import Outcome, failed_first_visit, failed_revisit
from crawler.urls import is_home_page, looks_like_article, page_key, page_path, web_url, without_tracking
from crawler.web.blocks import BlockedHosts
from crawler.web.requests import PAGE, FetchOptions
from crawler.web.responses import read_validators, robots_headers
from crawler.web.server_time import read_server_time
from crawler.web.spider import PoliteSpider

MAX_REFRESHES = 3

_LOGIN_OR_CONSENT = re.compile(
    r"[/.](consent|log-?in|sign-?in|subscribe|subscriptions?|register|paywall)([/.]|$)", re.I
)


class _AlreadySeenError(ExcludedError):
    def __init__(self, target: ArticleLink) -> None:
        super().__init__(KNOWN_ELSEWHERE)
        self.target = target


class LinkFollower:
    def __init__(
        self, client: PoliteSpider | RemoteFetcher, deduplicator: LinkDeduplicator, blocks: BlockedHosts
    ) -> None:
        self._client, self._deduplicator, self._blocks = client, deduplicator, blocks
        self._found: dict[str, set[int]] = {}  # hashes of title and text, by each key of an article

    async def follow(self, link: ArticleLink, is_changed: bool = False) -> Outcome:
        """Reads a new link or a revisit. `is_changed` says that the link is a listing's changed entry."""
        requested, permissions = [link.url], Permissions()
        try:
            response, page = await self._fetch(link, requested)
            url = without_tracking(response.url)
            if not page.is_challenge:  # The noindex of a challenge or a login page is not the article's.
                _raise_if_diverted(link, page, url)
                permissions = read_permissions(
                    [*page.robots, *robots_headers(response)], read_server_time(response)
                )
                self._blocks.record_success(url)
            found = self._add_aliases(accept_page(link, page, url, permissions), page, url)
            if link.article is None and link.former and await self._has_moved(link.former, found, page):
                found = replace(found, aliases=(*found.aliases, link.former.key))
            validators = read_validators(url, response)
            return replace(found, validators=validators, server_time=permissions.server_time)
        except FetchError as error:
            await self._blocks.record_error(requested[-1], error)
            if link.article is not None and isinstance(error, _AlreadySeenError):
                return ArticleGone(link, "redirected to another article", is_explicit=True)
            if link.article is not None:
                return failed_revisit(link, error, permissions, is_changed)
            if isinstance(error, NotFoundError):
                return DeadLink(link, str(error), self._deduplicator.mark_dead(link))
            if isinstance(error, _AlreadySeenError):
                return PageSkipped(link, str(error), spares=self._deduplicator.add_spares([error.target]))
            return failed_first_visit(link, error, permissions)

    async def _fetch(self, link: ArticleLink, requested: list[str]) -> tuple[Response, ExtractedArticle]:
        """Fetches the page behind any meta refreshes, and appends each URL on the way to `requested`."""

        def check_url(url: str) -> None:
            requested.append(url)
            self._check_url(link, url)

        url, options = link.url, FetchOptions(PAGE, check_url, link.validators)
        for _ in range(1 + MAX_REFRESHES):
            response, page = await self._client.fetch(url, read_page, options)
            url = web_url(page.redirect)
            if not url or url in requested or page.is_challenge:
                return response, page
        raise UnreadableError("too many redirects")

    async def _has_moved(self, former: ArticleLink, found: ArticleFound, page: ExtractedArticle) -> bool:
        """Returns whether the former entry's article is the one found. If need be, its old URL is asked."""
        keys = {found.article.key, *found.aliases}
        if former.key in keys:
            return True
        names_former = page_key(web_url(page.canonical, found.article.url)) == former.key
        if former.published == found.link.published and (
            names_former or share_serial_number(former.url, found.article.url)
        ):
            return True

        def check_url(url: str) -> None:
            if page_key(url) in keys:
                raise _AlreadySeenError(found.link)
            self._blocks.check_url(url)

        try:
            _, old_page = await self._client.fetch(former.url, read_page, FetchOptions(PAGE, check_url))
        except NotFoundError:
            return former.guid == found.link.guid != ""
        except FetchError as error:
            return isinstance(error, _AlreadySeenError)
        return page_key(web_url(old_page.redirect or old_page.canonical, former.url)) in keys

    def _add_aliases(self, found: ArticleFound, page: ExtractedArticle, url: str) -> ArticleFound:
        article = found.article
        hashes = {hash(article.title), hash(article.text)}
        if hashes.isdisjoint(self._found.get(article.key, hashes)):  # another article has this canonical URL
            article = replace(article, key=page_key(url), url=url)
        # Only the first and last URL are aliases: a redirect between them may serve every article.
        aliases = {found.link.key, page_key(url), *found.aliases} - {article.key}
        same_text = text_key(url, page)
        if self._found.get(same_text, hashes) != hashes:  # Under two headlines at once, it is boilerplate.
            aliases.discard(same_text)
        for key in (article.key, *aliases):
            self._found.setdefault(key, hashes)
        return replace(found, article=article, aliases=tuple(sorted(aliases)))

    def _check_url(self, link: ArticleLink, url: str) -> None:
        key = page_key(url)
        is_redirect = key != link.key
        if is_redirect and is_home_page(url):
            raise UnreadableError("redirected to the home page")
        if link.former and key == link.former.key:
            is_seen = False
        elif link.article is None:
            is_seen = key in self._found or (is_redirect and not self._deduplicator.is_unclaimed(key))
        else:
            is_seen = is_redirect and self._deduplicator.is_another_article(link, key)
        if is_seen:
            raise _AlreadySeenError(replace(link, key=key, url=without_tracking(url)))
        self._blocks.check_url(url)


def _raise_if_diverted(link: ArticleLink, page: ExtractedArticle, url: str) -> None:
    # A stored article may have moved to a wholly new headline. Unlike a notice, it has a date.
    may_be_notice = link.article is None or not page.published
    if page_key(url) != link.key and (
        _is_login_or_consent(url, page) or (may_be_notice and _is_notice(url, page, link))
    ):
        raise UnreadableError("redirected to a login or consent page")


def _is_login_or_consent(url: str, page: ExtractedArticle) -> bool:
    without_query = url.partition("?")[0]  # the query often holds the article's URL
    return bool(
        _LOGIN_OR_CONSENT.search(without_query) or (page.rejection and not looks_like_article(without_query))
    )


def _is_notice(url: str, page: ExtractedArticle, link: ArticleLink) -> bool:
    """Detects a page such as /not-available-here, with no number and little of the listed headline."""
    path, listed = page_path(url), words_of(link.title)
    return not re.search(r"\d", path) and 3 * len(listed & words_of(f"{page.title} {path}")) < len(listed)
