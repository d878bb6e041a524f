"""Renders a photo's page, and publishes its thumbnails."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from newsblaster.site.alternatives import build_story_link
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_labels import display_section, photo_display_labels
from newsblaster.site.display_photos import DisplayPhoto, best_by_outlet, caption_of
from newsblaster.site.name_links import build_photo_links, dependencies_of
from newsblaster.site.regions import build_highlights
from newsblaster.store import (
    annotations,
    effective_labels,
    photo_appearances,
    shown_keywords,
)
from newsblaster.store.manifest import similar_photos
from newsblaster.store.photo_appearances import Appearance

MAX_USES = 40
REUSED_AFTER = timedelta(days=3)


class PhotoUse(NamedTuple):
    """One article's use of the photo."""

    appearance: Appearance
    caption: str
    days_later: int  # since the photo was first seen; 0 while it was new
    day: str  # in the site's time zone


def render_photo(context: RenderContext, key: str) -> RenderedFiles:
    archive, tasks = context.archive, context.config.tasks
    if (display_photo := context.get_photo(key)) is None or not (
        appearances := photo_appearances.get_by_photo(archive, key)
    ):
        return RenderedFiles()
    kept = [appearances[0], *appearances[1:][1 - MAX_USES :]]
    photo_stories = [
        found for number in dict.fromkeys(a.story for a in kept) if (found := context.get_story(number))
    ]
    sections = {
        display_section(tasks, effective_labels.get_by_task(archive, s))
        for s in {a.story for a in appearances}
    }
    similar = list(filter(None, map(context.get_photo, similar_photos.get(context.manifest, key))))
    words = shown_keywords.get_by_photo(archive, key)
    links = build_photo_links(context, key)
    outlet_uses = [_build_use(context, best, appearances[0]) for best in best_by_outlet(appearances)]
    files = context.render_page(
        "photo.html",
        display_photo.page,
        picture=display_photo,
        caption=outlet_uses[0].caption,
        outlet_uses=outlet_uses,
        runs=[_build_use(context, appearance, appearances[0]) for appearance in kept],
        times_run=len(appearances),
        stories=photo_stories,
        story_links=[build_story_link(context, story.id) for story in photo_stories],
        verdicts=photo_display_labels(tasks, effective_labels.get_by_task(archive, key), sections),
        similar=similar,
        keywords=words,
        has_grid=context.has_grid,
        name_links=links,
        lights=build_highlights(annotations.get_regions(archive, key), words),
    )
    return RenderedFiles(
        files | list_thumbnails(context, display_photo),
        {
            *(str(story.id) for story in photo_stories),
            *(other.id for other in similar),
            *dependencies_of(links),
        },
    )


def list_thumbnails(context: RenderContext, photo: DisplayPhoto) -> dict[str, bytes | Path]:
    large = context.archive.thumbnail(photo.file, "large")
    # Where the large one is not allowed, both have the small one's path.
    return {photo.large: large, photo.small: context.archive.thumbnail(photo.file, "small")}


def _build_use(context: RenderContext, appearance: Appearance, first: Appearance) -> PhotoUse:
    later = datetime.fromisoformat(appearance.dated) - datetime.fromisoformat(first.dated)
    day = context.to_local_time(appearance.dated).date().isoformat()
    return PhotoUse(appearance, caption_of(appearance), later.days if later >= REUSED_AFTER else 0, day)
