"""Renders a story's page, or a redirect if the story has been merged."""

from collections import Counter

from newsblaster.site import paths
from newsblaster.site.alternatives import build_story_link
from newsblaster.site.cards import build_version_card
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_labels import display_label
from newsblaster.site.quotes import QuoteBudget
from newsblaster.site.story_coverage import build_story_coverage
from newsblaster.site.timeline import build_timeline, find_earlier, find_later
from newsblaster.store import effective_labels, file_photos
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.story_versions import Citation

MAX_OUTLETS = 40
MAX_HEADLINES_PER_OUTLET = 3
MAX_PHOTOS = 36


def render_story(context: RenderContext, key: str) -> RenderedFiles:
    archive, number = context.archive, int(key)
    found, path = context.get_story(number), paths.story(number)
    if found is None:
        return RenderedFiles()
    if found.id != number:
        moved = context.render_page("moved.html", path, story=found, link=build_story_link(context, found.id))
        return RenderedFiles(moved, {str(found.id)})

    story_articles = context.get_articles(number)
    versions = context.get_versions(number)
    budget = QuoteBudget(story_articles)
    latest = versions[-1]
    whats_new = budget.quote(latest.whats_new)
    summary = budget.quote(cited for cited in latest.summary if cited not in latest.whats_new)
    timeline = build_timeline(context, story_articles, versions, budget)
    visited = {number}
    earlier, later = find_earlier(context, found, visited), find_later(context, found, visited)
    links = {other.id: build_story_link(context, other.id) for other in earlier + later}
    card = build_version_card(context, number, latest, story_articles)
    quoted = {quote.text for quote in (*whats_new, *summary)}
    openings = budget.quote(
        Citation(text=text, article=source.id) for text, source in card.openings if text not in quoted
    )
    other_languages = _group_other_languages(story_articles, card.language)
    same_language = [article for article in story_articles if article.language not in other_languages]
    side_by_side = _latest_by_outlet(same_language)
    covered = {article.id for shown in side_by_side.values() for article in shown}
    story_coverage = build_story_coverage(context, number, story_articles)
    display_photos = context.get_story_photos(number)[:MAX_PHOTOS]
    file_photo_ids = [] if display_photos else file_photos.get_by_story(archive, number)
    page = context.render_page(
        "story.html",
        path,
        story=found,
        result=card._replace(openings=openings),
        verdict=display_label(context.config.tasks["section"], effective_labels.get_by_task(archive, number)),
        summary=summary,
        whats_new=whats_new,
        reports=story_articles,
        whats_new_day=max((context.to_local_day(q.source.known_time) for q in whats_new), default=None),
        coverage=_latest_by_outlet(story_articles),
        story_coverage=story_coverage,
        side_by_side=side_by_side,
        other_languages=other_languages,
        more_reports=[article for article in reversed(same_language) if article.id not in covered],
        pictures=display_photos,
        file_photos=list(filter(None, map(context.get_photo, file_photo_ids))),
        chapters=timeline,
        earlier=earlier,
        later=later,
        links=links,
        related={key: (_first_day(context, key), link.headlines[0].source) for key, link in links.items()},
    )
    unpublished_editions = (entry.edition for entry in timeline if not entry.is_published)
    return RenderedFiles(
        page,
        {
            *unpublished_editions,
            *story_coverage.dependencies,
            *file_photo_ids,
            *(display_photo.id for display_photo in display_photos),
            *map(paths.story, visited - {number}),
        },
    )


def _first_day(context: RenderContext, story: int) -> str:
    return context.to_local_day(context.get_articles(story)[0].known_time)


def _group_other_languages(
    story_articles: list[ArticleMetadata], language: str
) -> dict[str, list[ArticleMetadata]]:
    """Returns the articles of each other language, newest first, with the commonest language first."""
    counts = Counter(a.language for a in story_articles if language and a.language not in ("", language))
    return {
        code: [a for a in reversed(story_articles) if a.language == code] for code, _ in counts.most_common()
    }


def _latest_by_outlet(story_articles: list[ArticleMetadata]) -> dict[str, list[ArticleMetadata]]:
    """Returns each outlet's latest articles, with the outlets in the order that they began coverage."""
    outlets = list(dict.fromkeys(article.outlet for article in story_articles))[:MAX_OUTLETS]
    return {
        o: [r for r in reversed(story_articles) if r.outlet == o][:MAX_HEADLINES_PER_OUTLET] for o in outlets
    }
