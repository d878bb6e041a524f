"""The first edition while it is in the making: how far the crawl is, and the stories of early editions."""

from collections.abc import Iterable
from typing import NamedTuple

from newsblaster.store import changes
from newsblaster.store.archive import Archive, to_json_array


class CrawlProgress(NamedTuple):
    sources: int  # that have been read
    articles: int
    listed: int  # articles, with those that are still to fetch


def get_progress(archive: Archive) -> CrawlProgress:
    articles = archive.value("SELECT count(*) FROM articles")
    pending = archive.value("SELECT count(DISTINCT key) FROM article_links")
    return CrawlProgress(
        archive.value("SELECT count(last_success) FROM sources"), articles, articles + pending
    )


def is_unfinished(archive: Archive) -> bool:
    """Returns whether no article has been clustered for good."""
    return not archive.value("SELECT 1 FROM articles WHERE story NOTNULL AND NOT needs_clustering")


def queue_for_clustering(archive: Archive, articles: Iterable[int]) -> None:
    query = "UPDATE articles SET needs_clustering = 1 WHERE id IN (SELECT value FROM json_each(?))"
    archive.db.execute(query, (to_json_array(articles),))


def clear_predecessors(archive: Archive, clustered_again: Iterable[int]) -> None:
    """Forgets which stories these followed, since clustering finds that anew."""
    for story in clustered_again:
        if earlier := archive.value("SELECT follows FROM stories WHERE id = ?", story):
            archive.db.execute("UPDATE stories SET follows = NULL WHERE id = ?", (story,))
            changes.add(archive, "story", [earlier])
