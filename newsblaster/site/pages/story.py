"""Renders a story's page, or a redirect if the story has been merged."""

from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.cards import build_card
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_labels import display_label
from newsblaster.site.quotes import Quote, QuoteBudget
from newsblaster.store import articles, effective_labels, file_photos, stories, story_versions
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.stories import StoredStory

MAX_OUTLETS = 60
MAX_HEADLINES_PER_OUTLET = 3
MAX_PHOTOS = 36
MAX_TIMELINE_ENTRIES = 30
MAX_FOLLOW_UPS = 20


class TimelineEntry(NamedTuple):
    """What one edition added to a story."""

    edition: str
    is_published: bool
    title: str
    news: list[Quote]
    reports: list[ArticleMetadata]  # the articles that the edition added


def render_story(context: RenderContext, key: str) -> RenderedFiles:
    archive, number = context.archive, int(key)
    found, path = stories.get_publishable(archive, number), paths.story(number)
    if found is None:
        return RenderedFiles()
    if found.id != number:
        return RenderedFiles(context.render_page("moved.html", path, story=found), {str(found.id)})

    story_articles = articles.get_summarized_metadata(archive, number)
    versions = story_versions.get_all(archive, number)
    budget = QuoteBudget(story_articles)
    latest = versions[-1]
    whats_new = budget.quote(latest.whats_new)
    summary = budget.quote(cited for cited in latest.summary if cited not in latest.whats_new)
    timeline = [
        TimelineEntry(
            version.edition,
            version.edition in context.editions,
            version.title,
            [] if version is latest else budget.quote(version.whats_new[:1]),
            [article for article in story_articles if article.edition == version.edition],
        )
        for version in versions[-MAX_TIMELINE_ENTRIES:]
    ]
    earlier = _get_publishable(context, [found.follows] if found.follows else [])
    later = _get_publishable(context, stories.get_follow_up_ids(archive, number)[-MAX_FOLLOW_UPS:])
    display_photos = context.get_story_photos(number)[:MAX_PHOTOS]
    file_photo_ids = [] if display_photos else file_photos.get_by_story(archive, number)
    page = context.render_page(
        "story.html",
        path,
        story=found,
        result=build_card(context, number, latest.edition),
        verdict=display_label(context.config.tasks["section"], effective_labels.get_by_task(archive, number)),
        summary=summary,
        whats_new=whats_new,
        reports=story_articles,
        coverage=_latest_by_outlet(story_articles),
        pictures=display_photos,
        file_photos=list(filter(None, map(context.get_photo, file_photo_ids))),
        chapters=timeline,
        earlier=earlier,
        later=later,
    )
    unpublished_editions = (entry.edition for entry in timeline if not entry.is_published)
    related_stories = (str(other.id) for other in earlier + later)
    return RenderedFiles(
        page,
        {
            *unpublished_editions,
            *file_photo_ids,
            *(display_photo.id for display_photo in display_photos),
            *related_stories,
        },
    )


def _get_publishable(context: RenderContext, numbers: list[int]) -> list[StoredStory]:
    return [found for number in numbers if (found := stories.get_publishable(context.archive, number))]


def _latest_by_outlet(story_articles: list[ArticleMetadata]) -> dict[str, list[ArticleMetadata]]:
    """Returns each outlet's latest articles, with the outlets in the order that they began coverage."""
    outlets = list(dict.fromkeys(article.outlet for article in story_articles))[:MAX_OUTLETS]
    return {
        o: [r for r in reversed(story_articles) if r.outlet == o][:MAX_HEADLINES_PER_OUTLET] for o in outlets
    }
