"""A story as an edition lists it."""

from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.extracts import Allowance, Quote
from newsblaster.site.pictures import Picture
from newsblaster.site.press import Press
from newsblaster.site.verdicts import section_of
from newsblaster.store.reading import stories


class Card(NamedTuple):
    id: int
    title: str
    section: str
    summary: list[Quote]
    whats_new: list[Quote]
    outlets: list[str]
    started: str
    updated: str
    picture: Picture | None

    @property
    def page(self) -> str:
        return paths.story(self.id)


def card(press: Press, listed: int, edition: str) -> Card | None:
    """In the words of that day, even if the story has since moved on or been merged into another."""
    archive = press.archive
    if (story := stories.shown(archive, listed)) is None:
        return None
    told = [found for found in stories.installments(archive, listed) if found.edition <= edition]
    reports = [found for found in stories.reports(archive, story.id) if found.edition <= edition]
    if not told or not reports:
        return None
    installment = told[-1]
    allowance = Allowance(reports)
    return Card(
        story.id,
        installment.title,
        section_of(press.config.tasks, stories.filings(archive, story.id)),
        allowance.quote(installment.summary),
        allowance.quote(installment.whats_new if installment.edition == edition else []),
        list(dict.fromkeys(report.outlet for report in reports)),
        reports[0].dated,
        reports[-1].dated,
        next(iter(press.pictures_in(story.id, edition)), None),
    )


def cards(press: Press, listed: list[int], edition: str) -> list[Card]:
    """Stories that have become one are listed once."""
    found: dict[int, Card] = {}
    for story in listed:
        if made := card(press, story, edition):
            found.setdefault(made.id, made)
    return list(found.values())
