"""Renders the page of a person or a place that recurs, and the index of them."""

from itertools import islice

from newsblaster.site import paths
from newsblaster.site.alternatives import build_story_link
from newsblaster.site.cards import StoryCard, build_version_card
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.coverage import listed
from newsblaster.site.coverage_chart import build_chart
from newsblaster.site.name_links import MIN_STORIES, display_name, find_grid, has_page
from newsblaster.store import names
from newsblaster.store.manifest import coverage

MAX_CARDS = 5
MAX_STORIES = 50
MAX_PHOTOS = 18
MAX_INDEXED = 500  # of each kind


def render_name(context: RenderContext, topic: str) -> RenderedFiles:
    archive, manifest = context.archive, context.manifest
    if not has_page(context, topic):
        return RenderedFiles()
    kind, _, key = topic.removesuffix(".html").partition("/")
    spelling = coverage.get_spelling(manifest, topic)
    code = names.find_country_code(spelling) if kind == names.PLACE else None
    in_photos = (names.COUNTRY, code) if code else (kind, key)
    published = filter(None, map(context.get_photo, names.iterate_photo_ids(archive, *in_photos)))
    photos = list(islice(published, MAX_PHOTOS))
    story_ids = coverage.get_latest_story_ids(manifest, topic, MAX_STORIES)
    # Midway through a run, a story may have lost its articles before its change is logged.
    shown = [story for story in story_ids if context.has_story_page(story)]
    cards = [_build_card(context, story) for story in shown[:MAX_CARDS]]
    page = context.render_page(
        "name.html",
        topic,
        kind=kind,
        name=display_name(context, kind, spelling),
        story_count=coverage.count_stories(manifest, topic),
        cards=cards,
        older=[build_story_link(context, story) for story in shown[MAX_CARDS:]],
        photos=photos,
        all_photos=find_grid(context, *in_photos),
        chart=build_chart(coverage.get_daily_counts(manifest, topic)),
    )
    photo_ids = (photo.id for photo in (*photos, *(picture for card in cards for picture in card.pictures)))
    return RenderedFiles(page, set(map(listed, (*story_ids, *photo_ids))))


def render_name_index(context: RenderContext, _: str) -> RenderedFiles:
    manifest, entries = context.manifest, {}
    for kind in names.PERSON, names.PLACE:
        counts = coverage.get_most_covered(manifest, f"{kind}/", MIN_STORIES, MAX_INDEXED)
        entries[kind] = [
            (display_name(context, kind, coverage.get_spelling(manifest, topic)), topic, counts[topic])
            for topic in sorted(counts)
        ]
    values = {"entries": entries, "min_stories": MIN_STORIES, "max_indexed": MAX_INDEXED}
    return RenderedFiles(context.render_page("names.html", paths.NAMES, **values))


def _build_card(context: RenderContext, story: int) -> StoryCard:
    latest = context.get_versions(story)[-1]
    return build_version_card(context, story, latest, context.get_articles(story))
