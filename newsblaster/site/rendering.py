"""Renders whatever is due into a draft."""

from collections.abc import Callable

from newsblaster.config import Config
from newsblaster.site import search
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.pages import editions, grids, keywords, photo, static_assets, story
from newsblaster.site.planning import mark_dirty_targets
from newsblaster.site.staging import StagedOutput
from newsblaster.store.archive import Archive
from newsblaster.store.changes import Changes
from newsblaster.store.manifest.database import BuildManifest
from pipeline.progress import Progress

ACTIVITY = "Rendering pages"
PROGRESS_EVERY = 100

# Pages are released in this order, so that the front page changes last.
RENDERERS: dict[str, Callable[[RenderContext, str], RenderedFiles]] = {
    "fixtures": static_assets.render_static_assets,
    "photo": photo.render_photo,
    "story": story.render_story,
    "grid": grids.render_grid,
    "listing": grids.render_page_list,
    "photo index": grids.render_photo_index,
    "keyword": keywords.render_keyword,
    "keyword index": keywords.render_keyword_index,
    "shard": search.render_shard,
    "shard list": search.render_shard_list,
    "edition": editions.render_edition,
    "contents": editions.render_index_pages,
    "front": editions.render_front_page,
}


def render(
    config: Config, archive: Archive, manifest: BuildManifest, changes: Changes | None, progress: Progress
) -> StagedOutput:
    context = RenderContext(config, archive, manifest)
    mark_dirty_targets(context, changes)
    kinds = list(RENDERERS)
    units = sorted(manifest.due(), key=lambda unit: kinds.index(unit.kind))
    with manifest.transaction(), StagedOutput(config.output, manifest) as draft:
        for done, unit in enumerate(units):
            if done % PROGRESS_EVERY == 0:
                progress(ACTIVITY, done, len(units))
            draft.add(unit, RENDERERS[unit.kind](context, unit.key))
    if units:
        progress(ACTIVITY, len(units), len(units))
    return draft
