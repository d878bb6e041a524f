"""Which lead fetches an article that several links name.

Links that count as one address need not all work, so the first has its turn and the others wait in reserve.
"""

from collections.abc import Iterable

from crawler.records import Lead, Memory

MAX_IN_LINE = 4  # links for one article


class Claims:
    def __init__(self, memory: Memory, waiting: Iterable[Lead]) -> None:
        # For what this crawl has dealt with, these overrule the memory, which lags behind the events.
        self._lines = {lead.key: [lead] for lead in waiting}
        self._dead_links: set[str] = set()
        self._memory = memory

    def is_free(self, key: str) -> bool:
        return not (self._lines[key] if key in self._lines else self._memory.knows_page(key))

    def is_new(self, lead: Lead) -> bool:
        return self.is_free(lead.key) and not self._is_dead(lead.url)

    def stake(self, leads: Iterable[Lead]) -> None:
        self._lines.update((lead.key, [lead]) for lead in leads)

    def keep_in_reserve(self, lead: Lead) -> None:
        """If another link has the turn at its article."""
        line = self._lines.get(lead.key, [])
        is_another = all(lead.url != other.url for other in line)
        if 0 < len(line) < MAX_IN_LINE and is_another and not self._is_dead(lead.url):
            line.append(lead)

    def give_up(self, dead: Lead) -> Lead | None:
        """Gives the lead whose turn it is now."""
        self._dead_links.add(dead.url)
        line = self._lines[dead.key]
        line.remove(dead)
        return line[0] if line else None

    def _is_dead(self, url: str) -> bool:
        return url in self._dead_links or self._memory.knows_page(url)
