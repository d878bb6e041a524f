"""Which lead fetches an article that several links name.

Links that count as one address need not all work, so the first has its turn and the others wait as spares.
"""

from collections.abc import Iterable

from crawler.records import Lead, Memory

MAX_IN_LINE = 4  # links for one article


class Claims:
    def __init__(self, memory: Memory, waiting: Iterable[Lead]) -> None:
        self._memory = memory
        # For what this crawl has dealt with, these overrule the memory, which lags behind the events.
        self._lines: dict[str, list[Lead]] = {}
        self._dead_links: set[str] = set()
        for lead in waiting:
            self._lines.setdefault(lead.key, []).append(lead)
        self.left_over = [line[0] for line in self._lines.values()]

    def is_free(self, key: str) -> bool:
        return not (self._lines[key] if key in self._lines else self._memory.knows_page(key))

    def is_new(self, lead: Lead) -> bool:
        return self.is_free(lead.key) and not self._is_dead(lead.url)

    def stake(self, leads: Iterable[Lead]) -> None:
        self._lines.update((lead.key, [lead]) for lead in leads)

    def line_up(self, leads: Iterable[Lead]) -> tuple[Lead, ...]:
        """Gives those that became spares, since another link has the turn at their article."""
        spares = []
        for lead in leads:
            line = self._lines.get(lead.key, [])
            is_another = all(lead.url != other.url for other in line)
            if 0 < len(line) < MAX_IN_LINE and is_another and not self._is_dead(lead.url):
                line.append(lead)
                spares.append(lead)
        return tuple(spares)

    def give_up(self, dead: Lead) -> Lead | None:
        """Gives the spare whose turn it is now."""
        self._dead_links.add(dead.url)
        line = self._lines[dead.key]
        line.remove(dead)
        return line[0] if line else None

    def _is_dead(self, url: str) -> bool:
        return url in self._dead_links or self._memory.knows_page(url)
