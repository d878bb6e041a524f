"""From a lead to its article, stored once whatever addresses it goes by."""

import re
from dataclasses import replace
from functools import partial

from crawler.articles import assemble
from crawler.canonical import believed_canonical, content_key, is_borne_out, words_of
from crawler.extract import Page
from crawler.failures import CrawlFailure, NotFound, Refused, Unwanted
from crawler.permissions import Permissions, read_permissions
from crawler.readers import read_page
from crawler.records import ArticleFound, DeadLink, Lead, PageSkipped
from crawler.spiders.base import PoliteSpider
from crawler.spiders.claims import Claims
from crawler.spiders.delegation import Delegation
from crawler.urls import is_home_page, looks_like_article, page_key, page_path, without_tracking
from crawler.web.fetcher import PAGE
from crawler.web.responses import robots_headers

_WALL = re.compile(r"[/.](consent|log-?in|sign-?in|subscribe|subscriptions?|register|paywall)([/.]|$)", re.I)


class _Known(Unwanted):
    def __init__(self, target: Lead) -> None:
        super().__init__("known under another address")
        self.target = target


class LeadFollower:
    def __init__(self, fetching: PoliteSpider | Delegation, claims: Claims) -> None:
        self._fetching, self._claims = fetching, claims
        self._found: dict[str, set[int]] = {}  # the marks of this crawl's articles, by each of their keys

    async def follow(self, lead: Lead) -> ArticleFound | PageSkipped | DeadLink:
        try:
            return await self._read(lead)
        except NotFound as failure:
            return DeadLink(lead, str(failure), self._claims.give_up(lead))
        except _Known as known:
            return PageSkipped(lead, str(known), spares=self._claims.line_up([known.target]))
        except CrawlFailure as failure:
            if failure.worth_another_try(lead.failures):
                return PageSkipped(lead, str(failure), try_again=True)
            if isinstance(failure, Unwanted):
                return PageSkipped(lead, str(failure))
            return _from_listing(lead, str(failure), Permissions())

    async def _read(self, lead: Lead) -> ArticleFound | PageSkipped:
        vet = partial(self._refuse_known, lead)
        response, page = await self._fetching.fetch(lead.url, PAGE, read_page, vet)
        url = without_tracking(response.url)
        allowed = read_permissions([*page.robots, *robots_headers(response)])
        if page_key(url) != lead.key and (_is_wall(url, page) or _is_notice(url, page, lead)):
            raise Refused("redirected to a login or consent page")  # whose noindex is not the article's
        if not allowed.index:
            raise Unwanted("marked noindex")
        if page.rejection or not (page.title or lead.title):
            return _from_listing(lead, page.rejection or "no title", allowed)

        claim = without_tracking(believed_canonical(page.canonical, url))
        article = assemble(lead, page, claim if is_borne_out(claim, url, page.title) else url, allowed)
        marks = {hash(article.title), hash(article.text)}
        if marks.isdisjoint(self._found.get(article.key, marks)):  # two articles claim one address
            article = assemble(lead, page, url, allowed)
        # Only the first and last address: a stop between, to set a cookie say, may serve every article.
        aliases = tuple(sorted({lead.key, page_key(url), content_key(claim, article)} - {article.key}))
        for key in (article.key, *aliases):
            self._found.setdefault(key, marks)
        return ArticleFound(lead, article, aliases)

    def _refuse_known(self, lead: Lead, url: str) -> None:
        key = page_key(url)
        elsewhere = key != lead.key
        if elsewhere and is_home_page(url):
            raise Refused("redirected to the home page")
        if key in self._found or (elsewhere and not self._claims.is_free(key)):
            raise _Known(replace(lead, key=key, url=without_tracking(url)))


def _is_wall(url: str, page: Page) -> bool:
    without_query = url.partition("?")[0]  # which often holds the article's address
    return bool(_WALL.search(without_query) or (page.rejection and not looks_like_article(without_query)))


def _is_notice(url: str, page: Page, lead: Lead) -> bool:
    """A page such as /not-available-in-your-region: no number, and little of the listed headline."""
    path, listed = page_path(url), words_of(lead.title)
    return not re.search(r"\d", path) and 3 * len(listed & words_of(f"{page.title} {path}")) < len(listed)


def _from_listing(lead: Lead, reason: str, allowed: Permissions) -> ArticleFound | PageSkipped:
    if not lead.title:
        return PageSkipped(lead, reason)
    return ArticleFound(lead, assemble(lead, Page(), lead.url, allowed), shortfall=reason)
