"""A story as an edition lists it."""

from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.context import RenderContext
from newsblaster.site.display_labels import display_section
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.quotes import Quote, QuoteBudget
from newsblaster.store import articles, effective_labels, stories, story_versions


class StoryCard(NamedTuple):
    id: int
    title: str
    section: str
    summary: list[Quote]
    whats_new: list[Quote]
    outlets: list[str]
    started: str
    updated: str
    picture: DisplayPhoto | None

    @property
    def page(self) -> str:
        return paths.story(self.id)


def build_card(context: RenderContext, listed: int, edition: str) -> StoryCard | None:
    """In the words of that day, even if the story has since moved on or been merged into another."""
    archive = context.archive
    if (story := stories.get_publishable(archive, listed)) is None:
        return None
    told = [found for found in story_versions.get_all(archive, listed) if found.edition <= edition]
    reports = [
        found for found in articles.get_summarized_metadata(archive, story.id) if found.edition <= edition
    ]
    if not told or not reports:
        return None
    installment = told[-1]
    allowance = QuoteBudget(reports)
    return StoryCard(
        story.id,
        installment.title,
        display_section(context.config.tasks, effective_labels.get_by_task(archive, story.id)),
        allowance.quote(installment.summary),
        allowance.quote(installment.whats_new if installment.edition == edition else []),
        list(dict.fromkeys(report.outlet for report in reports)),
        reports[0].dated,
        reports[-1].dated,
        next(iter(context.pictures_in(story.id, edition)), None),
    )


def build_cards(context: RenderContext, listed: list[int], edition: str) -> list[StoryCard]:
    """Stories that have become one are listed once."""
    found: dict[int, StoryCard] = {}
    for story in listed:
        if made := build_card(context, story, edition):
            found.setdefault(made.id, made)
    return list(found.values())
