"""Orders a host's requests, so that what will lead the front page comes first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from crawler.canonical import words_of
from crawler.records import ArticleLink
from crawler.spiders.concurrency import Priority

MIN_WORD_LENGTH = 4
MIN_SHARED_WORDS = 3  # of two headlines on one story
MAX_WORD_USES = 50  # a word in more headlines says little about the story
TOP_POSITIONS = 5  # in a listing; placement counts half from here on
HALF_LIFE = timedelta(hours=12)
LEAD_PHOTO_LAG = 20  # pages of the same source; an edition needs stories sooner than photos


def page_priority(link: ArticleLink, rank: int) -> Priority:
    """Earlier failures go last, so that they cannot use up a host's time budget ahead of new articles."""
    return link.failures, 0, rank


def photo_priority(position: int, rank: int, failures: int = 0) -> Priority:
    """Lead photos go among the pages. Then come all second photos, all third ones, and so on."""
    return failures, position, rank + LEAD_PHOTO_LAG


class HeadlineIndex:
    """The headlines that a crawl has seen, which tell how many sources carry a story."""

    def __init__(self) -> None:
        self._by_word: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, links: Iterable[ArticleLink]) -> None:
        for link in links:
            for word in _long_words(link.title):
                self._by_word[word].append((link.source, link.key))

    def rank(self, links: Sequence[ArticleLink]) -> list[ArticleLink]:
        """Sorts links by the other sources that carry their story, their placement and their age."""
        now = datetime.now(UTC)

        def score(link: ArticleLink) -> float:
            placement = 0 if link.position is None else TOP_POSITIONS / (TOP_POSITIONS + link.position)
            age = max(now - link.published, timedelta()) if link.published else HALF_LIFE
            return float(self._count_other_sources(link) + placement + 0.5 ** (age / HALF_LIFE))

        return sorted(links, key=lambda link: (link.failures, -score(link)))

    def _count_other_sources(self, link: ArticleLink) -> int:
        uses = (self._by_word[word] for word in _long_words(link.title))
        shared = Counter(entry for entries in uses if len(entries) <= MAX_WORD_USES for entry in entries)
        return len(
            {source for (source, _), words in shared.items() if words >= MIN_SHARED_WORDS} - {link.source}
        )


def _long_words(headline: str) -> set[str]:
    return {word for word in words_of(headline) if len(word) >= MIN_WORD_LENGTH}
