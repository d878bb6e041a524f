"""Decides what becomes of a link whose page could not be read."""

from crawler.articles import build_article
from crawler.errors import (
    MAX_POSTPONEMENTS,
    BlockedError,
    CrawlDelayError,
    ExcludedError,
    FetchError,
    GoneError,
    NoindexError,
    NotFoundError,
    NotModifiedError,
    PostponedError,
    RefusedError,
)
from crawler.extract import ExtractedArticle
from crawler.permissions import Permissions
from crawler.records import ArticleFound, ArticleGone, ArticleLink, ArticleUnchanged, DeadLink, PageSkipped

Outcome = ArticleFound | ArticleUnchanged | ArticleGone | PageSkipped | DeadLink


def failed_first_visit(link: ArticleLink, error: FetchError, permissions: Permissions) -> Outcome:
    # The listing's words do not wait for the page if they are complete, or if the cause may last for days.
    cannot_wait = isinstance(error, BlockedError | RefusedError | CrawlDelayError) or bool(link.text)
    if isinstance(error, ExcludedError) or (error.should_retry(link.failures) and not cannot_wait):
        return PageSkipped(link, str(error), error.should_retry(link.failures))
    return _from_listing(link, error, permissions)


def failed_revisit(
    link: ArticleLink, error: FetchError, permissions: Permissions, is_changed: bool
) -> Outcome:
    """`is_changed` says that the link comes from a changed entry, and so has newer words than the archive."""
    if isinstance(error, NotModifiedError):
        return ArticleUnchanged(link)
    if isinstance(error, NotFoundError | NoindexError):
        return ArticleGone(link, str(error), is_explicit=isinstance(error, GoneError | NoindexError))
    if is_changed and link.title and not isinstance(error, ExcludedError):
        return _from_listing(link, error, permissions)
    return PageSkipped(link, str(error), _may_pass(link, error))


def _from_listing(link: ArticleLink, error: FetchError, permissions: Permissions) -> Outcome:
    if not link.title:
        return PageSkipped(link, str(error), _may_pass(link, error) and link.failures + 1 < MAX_POSTPONEMENTS)
    article = build_article(link, ExtractedArticle(), link.url, permissions)
    return ArticleFound(link, article, page_error=str(error), try_again=_may_pass(link, error))


def _may_pass(link: ArticleLink, error: FetchError) -> bool:
    return isinstance(error, BlockedError | RefusedError | PostponedError) or error.should_retry(
        link.failures
    )
