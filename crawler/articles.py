"""Decides whether a page is accepted, and builds an article from its page, its listing, or both."""

from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import get_args
from urllib.parse import urlsplit

from crawler.canonical import content_key, is_confirmed_canonical, plausible_canonical, text_key
from crawler.errors import BlockedError, UnreadableError
from crawler.extract import ArticleImage, ExtractedArticle
from crawler.extract.dates import latest_time
from crawler.extract.records import Precision
from crawler.permissions import Permissions
from crawler.records import ArticleFound, ArticleLink, CrawledArticle
from crawler.urls import page_key, web_url, without_tracking

MAX_IMAGES = 30
MAX_CLOCK_SKEW = timedelta(minutes=1)
MAX_DATE_DISAGREEMENT = timedelta(days=2)  # A listing's date that is further off is that of a later change.


def accept_page(
    link: ArticleLink, page: ExtractedArticle, url: str, permissions: Permissions
) -> ArticleFound:
    """Returns the page's article, under its canonical URL if that can be trusted.

    Raises `NoindexError` if the publisher forbids indexing, and `UnreadableError` if it is not an article.
    """
    if page.is_challenge:  # This check comes first, since a challenge's noindex is not the publisher's.
        raise BlockedError("challenged by a firewall")
    permissions.raise_if_noindex()
    if page.rejection or not (page.title or link.title):
        raise UnreadableError(page.rejection or "no title")
    canonical = without_tracking(plausible_canonical(page.canonical, url))
    trusted_url = canonical if is_confirmed_canonical(canonical, url, page.title) else url
    article = build_article(link, page, trusted_url, permissions)
    return ArticleFound(
        link, article, tuple(filter(None, (content_key(canonical, article), text_key(url, page))))
    )


def build_article(
    link: ArticleLink, page: ExtractedArticle, url: str, permissions: Permissions
) -> CrawledArticle:
    """Takes each field from the page, and falls back on the listing where the page has none."""
    published, precision = _choose_date(page, link, latest_time(permissions.server_time))
    return CrawledArticle(
        key=page_key(url),
        url=url,
        title=_strip_surrogates(page.title) or link.title,
        published=published,
        precision=precision,
        authors=tuple(map(_strip_surrogates, page.authors)) or link.authors,
        language=_strip_surrogates(page.language) or link.language,
        section=_strip_surrogates(page.section) or link.section,
        text=_strip_surrogates(page.text) if page.title or page.text else link.text,
        summary=link.summary,
        images=_merge_images(page.images, link.images) if permissions.images else (),
        max_snippet=permissions.max_snippet,
        large_preview=permissions.large_preview,
        outlet=link.outlet,
        has_correction=page.has_correction,
        genre_hints=tuple(dict.fromkeys([*map(_strip_surrogates, page.genre_hints), *link.genre_hints])),
        unavailable_after=permissions.unavailable_after,
    )


def is_past(date: datetime, now: datetime) -> bool:
    return date <= now + MAX_CLOCK_SKEW


def _choose_date(
    page: ExtractedArticle, link: ArticleLink, now: datetime
) -> tuple[datetime | None, Precision]:
    """Returns the more exact of the page's and the listing's dates, and the page's if they disagree."""
    claims = [(page.published, page.precision)] if page.published and is_past(page.published, now) else []
    if link.published:  # which was checked against the clock of the listing's server
        claims.append((link.published, link.precision))
    if not claims:
        return None, "time"
    agreeing = (claim for claim in claims if abs(claim[0] - claims[0][0]) <= MAX_DATE_DISAGREEMENT)
    return max(agreeing, key=lambda claim: get_args(Precision).index(claim[1]))


def _strip_surrogates(text: str) -> str:
    """Removes lone surrogates, such as half an emoji in a page's JSON, which could not be stored."""
    return text.encode(errors="ignore").decode()


def _merge_images(
    on_page: tuple[ArticleImage, ...], listed: tuple[ArticleImage, ...]
) -> tuple[ArticleImage, ...]:
    images = [
        ArticleImage(
            url,
            _strip_surrogates(image.caption),
            _strip_surrogates(image.credit),
            _strip_surrogates(image.alt),
            tuple(filter(None, map(web_url, image.fallbacks))),
        )
        for image in on_page
        if (url := web_url(image.url))
    ]
    if not images:
        return listed
    for extra in listed:
        matches = [n for n, image in enumerate(images) if _is_same_photo(image, extra)]
        if matches:
            match = images[matches[0]]
            images[matches[0]] = replace(
                _with_fallbacks(match, extra),
                caption=match.caption or extra.caption,
                credit=match.credit or extra.credit,
            )
        elif extra.caption:
            images.append(extra)
        elif extra is listed[0]:  # Without a caption, it is most likely a smaller copy of the lead photo.
            images[0] = _with_fallbacks(images[0], extra)
    return tuple({image.url: image for image in images}.values())[:MAX_IMAGES]


def _with_fallbacks(image: ArticleImage, copy: ArticleImage) -> ArticleImage:
    _, *fallbacks = dict.fromkeys((image.url, *image.fallbacks, copy.url, *copy.fallbacks))
    return replace(image, fallbacks=tuple(fallbacks))


def _is_same_photo(one: ArticleImage, other: ArticleImage) -> bool:
    """Sizes of one photo differ in folder, query or format. A short name, such as "large", proves nothing."""
    path, other_path = (PurePosixPath(urlsplit(image.url).path) for image in (one, other))
    same_file = path == other_path and path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp", ".avif")
    same_name = path.stem == other_path.stem and len(path.stem) >= 12
    return one.url == other.url or same_file or same_name or one.caption == other.caption != ""
