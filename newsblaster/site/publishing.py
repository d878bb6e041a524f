"""Brings the site up to date with the archive."""

import json
from dataclasses import astuple
from importlib.metadata import version

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.ownership import OWN_TEMPLATES
from newsblaster.site.template_folders import template_files
from newsblaster.store import changes, disk, editions
from newsblaster.store.archive import Archive, snapshot
from newsblaster.store.changes import count_all
from newsblaster.store.manifest.database import BuildManifest, BuildTarget, open_manifest, publish_lock
from pipeline.files import content_key
from pipeline.progress import Progress, silent


def publish(config: Config, archive: Archive, progress: Progress = silent) -> int:
    """Renders and writes whatever is out of date, and returns the number of files written.

    While the disk is nearly full, pages change and go but none is added, and the changes stay pending.
    """
    config.check_folders()
    with publish_lock(archive.folder), open_manifest(archive.folder) as manifest:
        with manifest.transaction():  # only the subjects' feeds depend on [follow]
            if manifest.has_changed("followed subjects", config.follow.model_dump()):
                manifest.mark_dirty([BuildTarget("front page")])
        with snapshot(archive):
            pending, stamp = changes.get_pending(archive), _stamp(config)
            # A lost manifest cannot say which pages there are, so then none is held back.
            is_paused = bool(manifest.generation()) and disk.is_low_on_space(config)
            if is_paused and not _can_update_output(config, archive, manifest, stamp):
                stamp += "-partial"  # so that everything is rendered once more when there is room
            everything = not _can_update_output(config, archive, manifest, stamp)
            if not (everything or pending.through or manifest.get_dirty_targets()) or not editions.get_dates(
                archive
            ):
                return 0
            from newsblaster.site.context import RenderContext
            from newsblaster.site.rendering import render

            context = RenderContext(config, archive, manifest, is_paused)
            staged = render(context, None if everything else pending, progress)
        written = staged.commit(stamp)
        if not is_paused:
            changes.mark_published(archive, pending)
        return written


def _stamp(config: Config) -> str:
    """Returns a digest of what every page depends on: the release, the settings, templates and catalogs."""
    templates = [(name, content_key(file.read_bytes())) for name, file in template_files(config).items()]
    inputs = (
        version("newsblaster"),
        config.site.model_dump(mode="json"),
        [astuple(task) for task in config.tasks.values()],
        config.has_image_model,
        str(config.schedule.zone),
        templates,
    )
    return content_key(json.dumps(inputs).encode())[:16] + (OWN_TEMPLATES if config.site.templates else "")


def _can_update_output(config: Config, archive: Archive, manifest: BuildManifest, stamp: str) -> bool:
    """Returns whether the output matches the manifest, and was built from this archive with this stamp."""
    return (
        (config.output / paths.FRONT).exists()
        and disk.read_stamp(config.output) == (stamp, manifest.generation())
        and manifest.changes_seen() <= count_all(archive)
    )
