"""Builds story cards, which show a story in an edition's lists."""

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
    known_time: str  # `updated`, with no more exactness than is known
    revision: str | None  # "corrected" or "updated", if one of its articles was
    revised: str | None

    @property
    def page(self) -> str:
        return paths.story(self.id)


def build_card(context: RenderContext, listed: int, edition: str) -> StoryCard | None:
    """Returns a story's card as of an edition, even if the story has since been updated or merged."""
    archive = context.archive
    if (story := stories.get_publishable(archive, listed)) is None:
        return None
    stored = story_versions.get_all(archive, listed) or story_versions.get_all(archive, story.id)
    versions = [found for found in stored if found.edition <= edition]
    story_articles = [
        found for found in articles.get_summarized_metadata(archive, story.id) if found.edition <= edition
    ]
    if not versions or not story_articles:
        return None
    version = versions[-1]
    newest = max(story_articles, key=lambda article: article.dated)
    revised = max(
        story_articles, key=lambda article: (article.revision == "corrected", article.revised or "")
    )
    budget = QuoteBudget(story_articles)
    return StoryCard(
        story.id,
        version.title,
        display_section(context.config.tasks, effective_labels.get_by_task(archive, story.id)),
        budget.quote(version.summary),
        budget.quote(version.whats_new if version.edition == edition else []),
        list(dict.fromkeys(article.outlet for article in story_articles)),
        min(article.dated for article in story_articles),
        newest.dated,
        next(iter(context.get_story_photos(story.id, edition)), None),
        newest.known_time,
        revised.revision,
        revised.revised,
    )


def build_cards(context: RenderContext, listed: list[int], edition: str) -> list[StoryCard]:
    """Returns the cards of an edition's stories. Stories that have been merged share one card."""
    found: dict[int, StoryCard] = {}
    for story in listed:
        if card := build_card(context, story, edition):
            found.setdefault(card.id, card)
    return list(found.values())
