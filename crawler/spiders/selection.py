"""Chooses which of a source's entries to fetch: the new ones, and the known ones that have changed."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from crawler.records import ArticleLink, CrawlSource, SourceListed
from crawler.spiders.deduplicator import LinkDeduplicator

_UNDATED = datetime.min.replace(tzinfo=UTC)


def select_links(
    listed: SourceListed, source: CrawlSource, deduplicator: LinkDeduplicator, limit: int
) -> SourceListed:
    """Narrows all of a source's links down to at most `limit` new ones and as many changed ones."""
    known, unknown = deduplicator.compare_known(listed.links)
    new: dict[str, ArticleLink] = {}
    for link in unknown:
        if not _is_history(link, source.oldest_wanted) and deduplicator.is_new(link):
            new.setdefault(link.key, link)
    newest = sorted(new.values(), key=lambda link: link.published or _UNDATED, reverse=True)
    deduplicator.claim(newest[:limit])

    noted = [link for link, digest in known if not digest]
    differing = [link for link, digest in known if digest not in ("", link.digest)]
    changed: list[ArticleLink] = []
    for link in differing[:limit]:  # Another source's entry may already have had the page fetched.
        (changed if deduplicator.claim_revisit(link) else noted).append(link)
    return replace(
        listed,
        links=tuple(newest[:limit]),
        # If links were left out, a 304 next time would hide them.
        validators=() if max(len(newest), len(differing)) > limit else listed.validators,
        spares=deduplicator.add_spares(listed.links),
        changed=tuple(changed),
        noted=tuple(noted),
    )


def _is_history(link: ArticleLink, oldest_wanted: datetime | None) -> bool:
    margin = timedelta(days=0 if link.precision == "time" else 1)
    return bool(link.published and oldest_wanted and link.published + margin < oldest_wanted)
