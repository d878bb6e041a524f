"""Renders every dirty build target into the staging folder."""

from collections.abc import Callable

from newsblaster.site import search
from newsblaster.site.assets import build_assets
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.pages import (
    editions,
    following,
    grids,
    keywords,
    names,
    photo,
    photo_index,
    settings,
    story,
)
from newsblaster.site.planning import mark_dirty_targets
from newsblaster.site.staged_files import StagedFiles, stage_files
from newsblaster.site.staging import StagedOutput
from newsblaster.site.workers import build_targets
from newsblaster.store.changes import Changes
from newsblaster.store.manifest.database import BuildTarget
from pipeline.progress import Progress

ACTIVITY = "Rendering pages"
PROGRESS_EVERY = 100


def render_static_assets(context: RenderContext, _: str) -> RenderedFiles:
    return RenderedFiles({**build_assets(context.config)})


# The renderer for each kind of build target, which gets the target's key.
# Files are committed in this order, so that the front page changes last.
RENDERERS: dict[str, Callable[[RenderContext, str], RenderedFiles]] = {
    "static assets": render_static_assets,
    "photo": photo.render_photo,
    "story": story.render_story,
    "grid": grids.render_grid,
    "page list": grids.render_page_list,
    "photo index": photo_index.render_photo_index,
    "keyword": keywords.render_keyword,
    "keyword index": keywords.render_keyword_index,
    "name": names.render_name,
    "name index": names.render_name_index,
    "search shard": search.render_shard,
    "search shard list": search.render_shard_list,
    "edition": editions.render_edition,
    "index pages": editions.render_index_pages,
    "settings page": settings.render_settings,
    "front page": following.render_latest_edition,
}


def render(context: RenderContext, changes: Changes | None, progress: Progress) -> StagedOutput:
    manifest = context.manifest
    mark_dirty_targets(context, changes)
    settings.mark_settings_dirty(manifest)
    kinds = list(RENDERERS)
    # A grid's key ends in its page boundary. Pages of the same days then follow each other, and share tiles.
    targets = sorted(
        manifest.get_dirty_targets(), key=lambda t: (kinds.index(t.kind), t.key.rpartition(" ")[2])
    )
    with manifest.transaction(), StagedOutput(context.config, manifest, changes is None) as staged:
        for done, (target, files) in enumerate(build_targets(context, targets, _build)):
            if done % PROGRESS_EVERY == 0:
                progress(ACTIVITY, done, len(targets))
            staged.add(target, files)
        staged.check()
    if targets:
        progress(ACTIVITY, len(targets), len(targets))
    return staged


def _build(context: RenderContext, target: BuildTarget) -> StagedFiles:
    return stage_files(context.config.output, RENDERERS[target.kind](context, target.key))
