"""Chooses which of a source's entries to fetch: the new ones, and the known ones that have changed."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from crawler.canonical import words_of
from crawler.records import ArticleLink, CrawlSource, KnownEntry, SeenUrls, SourceListed
from crawler.spiders.deduplicator import LinkDeduplicator
from crawler.urls import page_key

_UNDATED = datetime.min.replace(tzinfo=UTC)


def select_links(
    listed: SourceListed, source: CrawlSource, seen: SeenUrls, deduplicator: LinkDeduplicator, limit: int
) -> SourceListed:
    """Narrows all of a source's links down to at most `limit` new ones and as many changed ones."""
    known, unknown = deduplicator.compare_known(listed.links)
    new: dict[str, ArticleLink] = {}
    for link in unknown:
        if deduplicator.is_new(link) and not _is_history(link, source.oldest_wanted, seen):
            new.setdefault(link.key, link)
    newest = sorted(new.values(), key=lambda link: link.published or _UNDATED, reverse=True)
    still_listed = {link.article for link, _ in known}
    recent = seen.get_recent_entries(source.url) if newest else []
    unlisted = [entry for entry in recent if entry.article not in still_listed]
    links = tuple(replace(link, former=_find_former(link, unlisted)) for link in newest[:limit])
    deduplicator.claim(links)

    noted = [link for link, entry in known if not entry.digest]
    differing = [
        _count_restamp(link, entry) for link, entry in known if entry.digest not in ("", link.digest)
    ]
    # Some feeds renew their dates at every poll, so only the 1st, 2nd, 4th, 8th... restamp is followed.
    noted += [link for link in differing if link.restamps.bit_count() > 1]
    differing = [link for link in differing if link.restamps.bit_count() <= 1]
    differing.sort(key=lambda link: link.restamps)
    changed: list[ArticleLink] = []
    for link in differing[:limit]:  # Another source's entry may already have had the page fetched.
        (changed if deduplicator.claim_revisit(link) else noted).append(link)
    return replace(
        listed,
        links=links,
        # If links were left out, a 304 next time would hide them.
        validators=() if max(len(newest), len(differing)) > limit else listed.validators,
        spares=deduplicator.add_spares(listed.links),
        changed=tuple(changed),
        noted=tuple(noted),
        # A front page has no dates either, but all of it is news.
        history=tuple(_history_key(e) for e in newest[limit:] if not e.published and e.position is None),
    )


def _count_restamp(link: ArticleLink, entry: KnownEntry) -> ArticleLink:
    has_same_content = link.digest.partition("-")[0] == entry.digest.partition("-")[0]
    return replace(link, restamps=entry.restamps + 1) if has_same_content else link


def _find_former(link: ArticleLink, unlisted: list[ArticleLink]) -> ArticleLink | None:
    """Returns the entry that a new one may have replaced: by guid, or by time and a like headline."""
    if same_guid := [entry for entry in unlisted if entry.guid == link.guid != ""]:
        return same_guid[0]
    if not link.published or link.precision != "time":
        return None
    words = {word for word in words_of(link.title) if len(word) > 3}
    alike = [e for e in unlisted if e.published == link.published and words & words_of(e.title)]
    return max(alike, key=lambda entry: len(words & words_of(entry.title)), default=None)


def _is_history(link: ArticleLink, oldest_wanted: datetime | None, seen: SeenUrls) -> bool:
    if not link.published:
        return seen.has_page(_history_key(link))
    margin = timedelta(days=0 if link.precision == "time" else 1)
    return bool(oldest_wanted and link.published + margin < oldest_wanted)


def _history_key(link: ArticleLink) -> str:
    """Returns a key that holds for one source only, since another may list the article as news."""
    return f"{link.key}#history-{page_key(link.source)}"
