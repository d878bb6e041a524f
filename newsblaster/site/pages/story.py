"""A story's page."""

from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.cards import build_card
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_labels import display_label
from newsblaster.site.quotes import Quote, QuoteBudget
from newsblaster.store import articles, effective_labels, file_photos, stories, story_versions
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.stories import StoredStory

MOST_OUTLETS = 60
HEADLINES_AN_OUTLET = 3
MOST_PHOTOS = 36
MOST_CHAPTERS = 30
MOST_DEVELOPMENTS = 20


class TimelineEntry(NamedTuple):
    """What one edition added to a story."""

    edition: str
    is_published: bool
    title: str
    news: list[Quote]
    reports: list[ArticleMetadata]


def render_story(context: RenderContext, key: str) -> RenderedFiles:
    archive, number = context.archive, int(key)
    found, path = stories.get_publishable(archive, number), paths.story(number)
    if found is None:
        return RenderedFiles()
    if found.id != number:
        return RenderedFiles(context.page("moved.html", path, story=found), {str(found.id)})

    reports, installments = (
        articles.get_summarized_metadata(archive, number),
        story_versions.get_all(archive, number),
    )
    allowance = QuoteBudget(reports)
    latest = installments[-1]
    whats_new = allowance.quote(latest.whats_new)
    summary = allowance.quote(cited for cited in latest.summary if cited not in latest.whats_new)
    chapters = [
        TimelineEntry(
            told.edition,
            told.edition in context.editions,
            told.title,
            [] if told is latest else allowance.quote(told.whats_new[:1]),
            [report for report in reports if report.edition == told.edition],
        )
        for told in installments[-MOST_CHAPTERS:]
    ]
    earlier = _shown(context, [found.follows] if found.follows else [])
    later = _shown(context, stories.get_follow_up_ids(archive, number)[-MOST_DEVELOPMENTS:])
    pictures = context.pictures_in(number)[:MOST_PHOTOS]
    on_file = [] if pictures else file_photos.get_by_story(archive, number)
    page = context.page(
        "story.html",
        path,
        story=found,
        result=build_card(context, number, latest.edition),
        verdict=display_label(context.config.tasks["section"], effective_labels.get_by_task(archive, number)),
        summary=summary,
        whats_new=whats_new,
        reports=reports,
        coverage=_latest_by_outlet(reports),
        pictures=pictures,
        file_photos=list(filter(None, map(context.picture, on_file))),
        chapters=chapters,
        earlier=earlier,
        later=later,
    )
    awaited = (chapter.edition for chapter in chapters if not chapter.is_published)
    relatives = (str(other.id) for other in earlier + later)
    return RenderedFiles(page, {*awaited, *on_file, *(picture.id for picture in pictures), *relatives})


def _shown(context: RenderContext, numbers: list[int]) -> list[StoredStory]:
    return [found for number in numbers if (found := stories.get_publishable(context.archive, number))]


def _latest_by_outlet(reports: list[ArticleMetadata]) -> dict[str, list[ArticleMetadata]]:
    """Outlets come in the order in which they took the story up."""
    outlets = list(dict.fromkeys(report.outlet for report in reports))[:MOST_OUTLETS]
    return {o: [r for r in reversed(reports) if r.outlet == o][:HEADLINES_AN_OUTLET] for o in outlets}
