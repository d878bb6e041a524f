"""A story's page."""

from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.cards import card
from newsblaster.site.extracts import Allowance, Quote
from newsblaster.site.press import Press, Sheets
from newsblaster.site.verdicts import verdict
from newsblaster.store import selections
from newsblaster.store.reading import stories
from newsblaster.store.reading.records import Report, Story

MOST_OUTLETS = 60
HEADLINES_AN_OUTLET = 3
MOST_PHOTOS = 36
MOST_CHAPTERS = 30
MOST_DEVELOPMENTS = 20


class Chapter(NamedTuple):
    """What one edition added to a story."""

    edition: str
    is_published: bool
    title: str
    news: list[Quote]
    reports: list[Report]


def story(press: Press, key: str) -> Sheets:
    archive, number = press.archive, int(key)
    found, path = stories.shown(archive, number), paths.story(number)
    if found is None:
        return Sheets()
    if found.id != number:
        return Sheets(press.page("moved.html", path, story=found), {str(found.id)})

    reports, installments = stories.reports(archive, number), stories.installments(archive, number)
    allowance = Allowance(reports)
    latest = installments[-1]
    whats_new = allowance.quote(latest.whats_new)
    summary = allowance.quote(cited for cited in latest.summary if cited not in latest.whats_new)
    chapters = [
        Chapter(
            told.edition,
            told.edition in press.editions,
            told.title,
            [] if told is latest else allowance.quote(told.whats_new[:1]),
            [report for report in reports if report.edition == told.edition],
        )
        for told in installments[-MOST_CHAPTERS:]
    ]
    earlier = _shown(press, [found.follows] if found.follows else [])
    later = _shown(press, stories.developments(archive, number)[-MOST_DEVELOPMENTS:])
    pictures = press.pictures_in(number)[:MOST_PHOTOS]
    on_file = [] if pictures else selections.file_photos(archive, number)
    page = press.page(
        "story.html",
        path,
        story=found,
        result=card(press, number, latest.edition),
        verdict=verdict(press.config.tasks["section"], stories.filings(archive, number)),
        summary=summary,
        whats_new=whats_new,
        reports=reports,
        coverage=_latest_by_outlet(reports),
        pictures=pictures,
        file_photos=list(filter(None, map(press.picture, on_file))),
        chapters=chapters,
        earlier=earlier,
        later=later,
    )
    awaited = (chapter.edition for chapter in chapters if not chapter.is_published)
    relatives = (str(other.id) for other in earlier + later)
    return Sheets(page, {*awaited, *on_file, *(picture.id for picture in pictures), *relatives})


def _shown(press: Press, numbers: list[int]) -> list[Story]:
    return [found for number in numbers if (found := stories.shown(press.archive, number))]


def _latest_by_outlet(reports: list[Report]) -> dict[str, list[Report]]:
    """Outlets come in the order in which they took the story up."""
    outlets = list(dict.fromkeys(report.outlet for report in reports))[:MOST_OUTLETS]
    return {o: [r for r in reversed(reports) if r.outlet == o][:HEADLINES_AN_OUTLET] for o in outlets}
