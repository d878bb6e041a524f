"""From a lead to its article, stored once whatever addresses it goes by."""

from functools import partial

from crawler.articles import assemble
from crawler.canonical import believed_canonical
from crawler.extract import Page
from crawler.failures import CrawlFailure, Refused, Unwanted
from crawler.permissions import Permissions, read_permissions
from crawler.records import ArticleFound, Lead, Memory, PageSkipped
from crawler.spiders.base import PoliteSpider
from crawler.spiders.pages import read_page
from crawler.urls import is_home_page, looks_like_article, page_key, without_tracking
from crawler.web.fetcher import PAGE
from crawler.web.responses import robots_headers


class LeadFollower:
    def __init__(self, spider: PoliteSpider, memory: Memory) -> None:
        self._spider, self._memory = spider, memory
        self._titles: dict[str, str] = {}  # of this crawl's articles, by each of their keys

    async def follow(self, lead: Lead) -> ArticleFound | PageSkipped:
        try:
            return await self._read(lead)
        except CrawlFailure as failure:
            if failure.worth_another_try(lead.failures):
                return PageSkipped(lead, str(failure), try_again=True)
            if isinstance(failure, Unwanted):
                return PageSkipped(lead, str(failure))
            return _from_listing(lead, str(failure), Permissions())

    async def _read(self, lead: Lead) -> ArticleFound | PageSkipped:
        fetched = await self._spider.fetcher.get(lead.url, PAGE, vet=partial(self._refuse_known, lead))
        url = without_tracking(fetched.response.url)
        page = await read_page(self._spider, fetched.response)
        allowed = read_permissions([*page.robots, *robots_headers(fetched.response)])
        if page.rejection and page_key(url) != lead.key and not looks_like_article(url):
            raise Refused(page.rejection)  # a login or consent page, whose noindex is not the article's
        if not allowed.index:
            raise Unwanted("marked noindex")
        if page.rejection or not (page.title or lead.title):
            return _from_listing(lead, page.rejection or "no title", allowed)

        article = assemble(lead, page, without_tracking(believed_canonical(page.canonical, url)), allowed)
        if self._titles.get(article.key, article.title) != article.title:  # two articles claim one address
            article = assemble(lead, page, url, allowed)
        # Only the ends of the trail: a stop on the way, to set a cookie say, may serve every article.
        aliases = tuple(sorted({lead.key, page_key(url)} - {article.key}))
        for key in (article.key, *aliases):
            self._titles.setdefault(key, article.title)
        return ArticleFound(lead, article, aliases)

    def _refuse_known(self, lead: Lead, url: str) -> None:
        key = page_key(url)
        elsewhere = key != lead.key
        if elsewhere and is_home_page(url):
            raise Refused("redirected to the home page")
        if key in self._titles or (elsewhere and self._memory.knows_page(key)):
            raise Unwanted("known under another address")


def _from_listing(lead: Lead, reason: str, allowed: Permissions) -> ArticleFound | PageSkipped:
    if not lead.title:
        return PageSkipped(lead, reason)
    return ArticleFound(lead, assemble(lead, Page(), lead.url, allowed), shortfall=reason)
