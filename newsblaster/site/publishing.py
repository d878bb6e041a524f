"""Brings the site up to date with the archive."""

import hashlib
from importlib.metadata import version

from filelock import FileLock

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.assets import template_files
from newsblaster.store import changes, editions
from newsblaster.store.archive import Archive, snapshot
from newsblaster.store.changes import count_all
from newsblaster.store.manifest.database import BuildManifest, open_manifest
from pipeline.progress import Progress, silent


def publish(config: Config, archive: Archive, progress: Progress = silent) -> int:
    """Gives the number of files written."""
    with FileLock(archive.folder / "publish.lock"), open_manifest(archive.folder) as manifest:
        with snapshot(archive):
            pending, stamp = changes.get_pending(archive), _stamp(config)
            everything = not _stands(config, archive, manifest, stamp)
            if not (everything or pending.through or manifest.due()) or not editions.get_dates(archive):
                return 0
            from newsblaster.site.rendering import render

            draft = render(config, archive, manifest, None if everything else pending, progress)
        written = draft.release(stamp)
        changes.mark_published(archive, pending)
        return written


def _stamp(config: Config) -> str:
    """Changes with whatever every page depends on."""
    templates = {name: file.read_bytes() for name, file in template_files(config).items()}
    recipe = (
        version("newsblaster"),
        config.site,
        config.tasks,
        config.has_image_model,
        str(config.schedule.zone),
        templates,
    )
    return hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]


def _stands(config: Config, archive: Archive, manifest: BuildManifest, stamp: str) -> bool:
    """Whether the output is the one that the ledger describes, made from this archive by this recipe."""
    stamped = config.output / paths.STAMP
    return (
        (config.output / paths.FRONT).exists()
        and stamped.exists()
        and stamped.read_text("utf-8") == f"{stamp} {manifest.generation()}"
        and manifest.changes_seen() <= count_all(archive)
    )
