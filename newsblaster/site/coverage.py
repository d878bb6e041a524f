"""Updates the manifest's coverage for the stories that have changed, and marks the pages affected."""

from collections import Counter
from collections.abc import Collection

from newsblaster.site import paths
from newsblaster.site.context import RenderContext
from newsblaster.site.display_labels import display_section
from newsblaster.site.name_links import has_page, topic_of
from newsblaster.store import effective_labels, genres, names
from newsblaster.store.manifest import coverage
from newsblaster.store.manifest.coverage import Coverage
from newsblaster.store.manifest.database import BuildTarget


def section_topic(edition: str, section: str) -> str:
    return f"{paths.edition(edition)}{paths.section(section)}"


def listed(item: object) -> str:
    """Returns what a name's page depends on when it lists a story or a photo."""
    return f"listed {item}"


def update_coverage(
    context: RenderContext, changed_stories: Collection[int], changed_photos: Collection[str]
) -> None:
    manifest = context.manifest
    before: dict[str, object] = {}
    for story in changed_stories:
        old, new = coverage.get_by_story(manifest, story), build_coverage(context, story)
        for topic in {row.topic for row in old ^ new} - before.keys():
            before[topic] = _seen_by_other_pages(context, topic)
        if old != new:
            coverage.replace(manifest, story, new)
    after = {topic: _seen_by_other_pages(context, topic) for topic in before}
    manifest.mark_dependents_dirty(topic for topic in before if before[topic] != after[topic])
    manifest.mark_dependents_dirty(map(listed, (*changed_stories, *changed_photos)))

    pages = {topic for topic in before if _is_name(topic) and (before[topic] or after[topic])}
    if pages:
        manifest.mark_dirty([BuildTarget("name index")])
    in_photos = {
        topic_of(name) for photo in changed_photos for name in names.get_effective(context.archive, photo)
    }
    pages.update(topic for topic in in_photos if topic and has_page(context, topic))
    manifest.mark_dirty(BuildTarget("name", topic) for topic in pages)


def _is_name(topic: str) -> bool:
    return topic.startswith((names.PERSON, names.PLACE))


def _seen_by_other_pages(context: RenderContext, topic: str) -> object:
    """Returns whether a name has a page, or a section's outlets."""
    return has_page(context, topic) if _is_name(topic) else coverage.get_outlets(context.manifest, topic)


def build_coverage(context: RenderContext, story: int) -> set[Coverage]:
    archive = context.archive
    if not context.has_story_page(story):
        return set()
    section = display_section(context.config.tasks, effective_labels.get_by_task(archive, story))
    found = names.get_by_story(archive, story)
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for article in context.get_articles(story):
        if article.genre in genres.UNLISTED:
            continue
        topics = {topic: name.name for name in found[article.id] if (topic := topic_of(name))}
        if section != paths.MORE_NEWS:
            topics[section_topic(article.edition, section)] = ""
        day = context.to_local_day(article.known_time)
        counts.update((topic, day, article.outlet, name) for topic, name in topics.items())
    return {Coverage(*key, count) for key, count in counts.items()}
