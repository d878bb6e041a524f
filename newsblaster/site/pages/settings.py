"""Renders the page of a reader's settings, with the names that it offers to follow or mute."""

from newsblaster.site import paths
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.name_links import MIN_STORIES, display_name
from newsblaster.site.pages.names import MAX_INDEXED
from newsblaster.store import names
from newsblaster.store.manifest import coverage
from newsblaster.store.manifest.database import BuildManifest, BuildTarget


def mark_settings_dirty(manifest: BuildManifest) -> None:
    """The page lists what the indexes of names and of outlets do, so it changes with them."""
    if any(target.kind in ("name index", "index pages") for target in manifest.get_dirty_targets()):
        with manifest.transaction():
            manifest.mark_dirty([BuildTarget("settings page")])


def render_settings(context: RenderContext, _: str) -> RenderedFiles:
    subjects = {f"outlet:{slug}": name for slug, name in context.outlets.items()}
    for kind in names.PERSON, names.PLACE:
        for topic in sorted(
            coverage.get_most_covered(context.manifest, f"{kind}/", MIN_STORIES, MAX_INDEXED)
        ):
            spelling = coverage.get_spelling(context.manifest, topic)
            subjects[paths.subject(topic)] = display_name(context, kind, spelling)
    return RenderedFiles(context.render_page("settings.html", paths.SETTINGS, subjects=subjects))
