"""A photo's page, and its pictures."""

from datetime import datetime, timedelta
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.pictures import caption_of, first_captioned
from newsblaster.site.press import Press, Sheets
from newsblaster.site.regions import spotlights
from newsblaster.site.verdicts import photo_verdicts, section_of
from newsblaster.store import annotations, keywords
from newsblaster.store.reading import catalogue, photos, stories
from newsblaster.store.reading.records import Appearance

MOST_RUNS = 40
REUSED_AFTER = timedelta(days=3)


class Run(NamedTuple):
    """One article's use of the photo."""

    appearance: Appearance
    caption: str
    days_later: int  # since the photo was first seen; 0 while it was new


def photo(press: Press, key: str) -> Sheets:
    archive, tasks = press.archive, press.config.tasks
    if (picture := press.picture(key)) is None or not (appearances := photos.appearances_of(archive, key)):
        return Sheets()
    kept = [appearances[0], *appearances[1:][1 - MOST_RUNS :]]
    told = [
        found for number in dict.fromkeys(a.story for a in kept) if (found := stories.shown(archive, number))
    ]
    sections = {section_of(tasks, stories.filings(archive, s)) for s in {a.story for a in appearances}}
    similar = list(filter(None, map(press.picture, catalogue.similar(press.ledger, key))))
    words = keywords.of(archive, key)
    files = press.page(
        "photo.html",
        picture.page,
        picture=picture,
        caption=caption_of(first_captioned(appearances)),
        runs=[_run(appearance, appearances[0]) for appearance in kept],
        times_run=len(appearances),
        stories=told,
        verdicts=photo_verdicts(tasks, stories.filings(archive, key), sections),
        similar=similar,
        keywords=words,
        lights=spotlights(annotations.regions_of(archive, key), words),
    )
    files[picture.small] = archive.thumbnail(picture.file, "small")
    if picture.has_large:
        files[paths.picture(key, "large")] = archive.thumbnail(picture.file, "large")
    return Sheets(files, {*(str(story.id) for story in told), *(other.id for other in similar)})


def _run(appearance: Appearance, first: Appearance) -> Run:
    later = datetime.fromisoformat(appearance.dated) - datetime.fromisoformat(first.dated)
    return Run(appearance, caption_of(appearance), later.days if later >= REUSED_AFTER else 0)
