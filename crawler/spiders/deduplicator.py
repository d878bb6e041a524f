"""Chooses which link to follow when several links name one article.

Links with the same key need not all work, so the first is followed and the others wait as spares.
"""

from collections.abc import Iterable
from dataclasses import replace

from crawler.records import ArticleLink, KnownEntry, SeenUrls

MAX_LINKS_PER_ARTICLE = 4  # including the link that is being followed


class LinkDeduplicator:
    def __init__(self, seen: SeenUrls, pending_links: Iterable[ArticleLink]) -> None:
        self._seen = seen
        # For links that this crawl has handled, these override `seen`, which lags behind the events.
        self._queues: dict[str, list[ArticleLink]] = {}
        self._dead_links: set[str] = set()
        self._revisited: set[int | None] = set()
        for link in pending_links:
            self._queues.setdefault(link.key, []).append(link)
        self.pending = [queue[0] for queue in self._queues.values()]

    def is_unclaimed(self, key: str) -> bool:
        return not (self._queues[key] if key in self._queues else self._seen.has_page(key))

    def is_new(self, link: ArticleLink) -> bool:
        return self.is_unclaimed(link.key) and not self._is_dead(link.url)

    def claim(self, links: Iterable[ArticleLink]) -> None:
        self._queues.update((link.key, [link]) for link in links)

    def compare_known(
        self, links: Iterable[ArticleLink]
    ) -> tuple[list[tuple[ArticleLink, KnownEntry]], list[ArticleLink]]:
        """Returns each stored article's first entry with what is stored of it, and the unknown entries."""
        known: dict[int, tuple[ArticleLink, KnownEntry]] = {}
        unknown = []
        for link in links:
            if entry := self._seen.find_entry(link):
                known.setdefault(entry.article, (replace(link, article=entry.article), entry))
            else:
                unknown.append(link)
        return list(known.values()), unknown

    def claim_revisit(self, link: ArticleLink) -> bool:
        """Returns whether this is the crawl's first revisit of the link's article."""
        is_first = link.article not in self._revisited
        self._revisited.add(link.article)
        return is_first

    def is_another_article(self, revisit: ArticleLink, key: str) -> bool:
        entry = self._seen.find_entry(replace(revisit, key=key, guid=""))
        return entry is not None and entry.article != revisit.article

    def add_spares(self, links: Iterable[ArticleLink]) -> tuple[ArticleLink, ...]:
        """Queues links behind another link to the same article, and returns those that were queued."""
        spares = []
        for link in links:
            queue = self._queues.get(link.key, [])
            is_another = all(link.url != other.url for other in queue)
            if 0 < len(queue) < MAX_LINKS_PER_ARTICLE and is_another and not self._is_dead(link.url):
                queue.append(link)
                spares.append(link)
        return tuple(spares)

    def mark_dead(self, dead: ArticleLink) -> ArticleLink | None:
        """Records a dead link, and returns the spare to follow next, if there is one."""
        self._dead_links.add(dead.url)
        queue = self._queues[dead.key]
        queue.remove(dead)
        return queue[0] if queue else None

    def _is_dead(self, url: str) -> bool:
        return url in self._dead_links or self._seen.has_page(url)
