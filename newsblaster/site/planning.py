"""Works out which units a set of changes makes out of date, and notes them in the ledger."""

from newsblaster.site import paths, search
from newsblaster.site.cards import card
from newsblaster.site.cataloguing import recatalogue
from newsblaster.site.press import Press
from newsblaster.site.similar import find_similar
from newsblaster.store.changes import Changes
from newsblaster.store.reading import catalogue, editions, photos, stories
from newsblaster.store.reading.ledger import Unit
from newsblaster.store.reading.snapshot import changes_ever_noted
from newsblaster.store.stories import photos_of


def plan(press: Press, changes: Changes | None) -> None:
    """With no changes given, everything is out of date.

    The archive tells which pages ought to show an item; the ledger's mentions tell which ones did.
    """
    archive, ledger, everything = press.archive, press.ledger, changes is None
    with ledger.transaction():
        ledger.advance(changes_ever_noted(archive), anew=everything)
        if changes is None:
            changes = _everything(press)
            ledger.owe_all_written()
            ledger.owe([Unit("fixtures")])

        changed_stories = changes.stories.union(stories.relatives(archive, changes.stories))
        gone = [story for story in changes.stories if not stories.stands_alone(archive, story)]
        ledger.owe_those_mentioning([*gone, *changes.editions])
        ledger.owe(Unit("photo", photo) for photo in (*changes.photos, *photos_of(archive, changed_stories)))

        changed_photos = {unit.key for unit in ledger.due() if unit.kind == "photo"}
        looks, grids = recatalogue(press, changed_photos, everything)
        find_similar(press, looks)
        ledger.owe(grids)
        ledger.owe_those_mentioning(looks)

        changed_stories.update(photos.stories_of(archive, looks))
        ledger.owe(Unit("story", str(story)) for story in changed_stories)
        _plan_editions(press, changes.editions, changed_stories)

        withdrawn = search.enter(press, changes.stories, changed_photos, everything)
        if withdrawn or changes.editions:  # so that an editor's label does not wait for the index
            ledger.owe(search.stale_units(press))


def _everything(press: Press) -> Changes:
    every_photo = {*photos.every_id(press.archive), *catalogue.every_id(press.ledger)}
    return Changes(set(stories.every_id(press.archive)), every_photo, set(press.editions), through=0)


def _plan_editions(press: Press, composed: set[str], changed_stories: set[int]) -> None:
    """An old edition is rendered again only if one of its cards is no longer the same."""
    listed = set(editions.listing(press.archive, changed_stories))
    listed.update((date, story) for date in composed for story in editions.stories_of(press.archive, date))
    altered = {
        date
        for date, story in listed
        if press.ledger.has_changed(f"{paths.edition(date)}{story}", card(press, story, date))
    }
    press.ledger.owe(Unit("edition", date) for date in composed | altered)
    if composed or altered:
        press.ledger.owe([Unit("contents")])
    if press.editions[-1] in composed | altered:
        press.ledger.owe([Unit("front")])
