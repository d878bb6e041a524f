"""Renders whatever is due into a draft."""

from collections.abc import Callable

from newsblaster.config import Config
from newsblaster.site import search
from newsblaster.site.draft import Draft
from newsblaster.site.pages import editions, fixtures, grids, keywords, photo, story
from newsblaster.site.planning import plan
from newsblaster.site.press import Press, Sheets
from newsblaster.store.archive import Archive
from newsblaster.store.changes import Changes
from newsblaster.store.reading.ledger import Ledger
from pipeline.progress import Progress

ACTIVITY = "Rendering pages"
PROGRESS_EVERY = 100

# Pages are released in this order, so that the front page changes last.
RENDERERS: dict[str, Callable[[Press, str], Sheets]] = {
    "fixtures": fixtures.fixtures,
    "photo": photo.photo,
    "story": story.story,
    "grid": grids.grid,
    "listing": grids.listing_pages,
    "photo index": grids.photo_index,
    "keyword": keywords.keyword,
    "keyword index": keywords.keyword_index,
    "shard": search.shard,
    "shard list": search.shard_list,
    "edition": editions.edition,
    "contents": editions.contents,
    "front": editions.front,
}


def render(
    config: Config, archive: Archive, ledger: Ledger, changes: Changes | None, progress: Progress
) -> Draft:
    press = Press(config, archive, ledger)
    plan(press, changes)
    kinds = list(RENDERERS)
    units = sorted(ledger.due(), key=lambda unit: kinds.index(unit.kind))
    with ledger.transaction(), Draft(config.output, ledger) as draft:
        for done, unit in enumerate(units):
            if done % PROGRESS_EVERY == 0:
                progress(ACTIVITY, done, len(units))
            draft.add(unit, RENDERERS[unit.kind](press, unit.key))
    if units:
        progress(ACTIVITY, len(units), len(units))
    return draft
