"""Brings the site up to date with the archive."""

import hashlib
from importlib.metadata import version

from filelock import FileLock

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.assets import template_files
from newsblaster.store import changes
from newsblaster.store.archive import Archive
from newsblaster.store.reading import editions
from newsblaster.store.reading.ledger import Ledger, open_ledger
from newsblaster.store.reading.snapshot import changes_ever_noted, snapshot
from pipeline.progress import Progress, silent


def publish(config: Config, archive: Archive, progress: Progress = silent) -> int:
    """Gives the number of files written."""
    with FileLock(archive.folder / "publish.lock"), open_ledger(archive.folder) as ledger:
        with snapshot(archive):
            pending, stamp = changes.pending(archive), _stamp(config)
            everything = not _stands(config, archive, ledger, stamp)
            if not (everything or pending.through or ledger.due()) or not editions.dates(archive):
                return 0
            from newsblaster.site.rendering import render

            draft = render(config, archive, ledger, None if everything else pending, progress)
        written = draft.release(stamp)
        changes.forget(archive, pending)
        return written


def _stamp(config: Config) -> str:
    """Changes with whatever every page depends on."""
    templates = {name: file.read_bytes() for name, file in template_files(config).items()}
    recipe = (
        version("newsblaster"),
        config.site,
        config.tasks,
        config.sees,
        str(config.schedule.zone),
        templates,
    )
    return hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]


def _stands(config: Config, archive: Archive, ledger: Ledger, stamp: str) -> bool:
    """Whether the output is the one that the ledger describes, made from this archive by this recipe."""
    stamped = config.output / paths.STAMP
    return (
        (config.output / paths.FRONT).exists()
        and stamped.exists()
        and stamped.read_text("utf-8") == f"{stamp} {ledger.generation()}"
        and ledger.changes_seen() <= changes_ever_noted(archive)
    )
