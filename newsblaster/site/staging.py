"""Stages rendered files until all are ready, then moves them into the output so that no link is ever dead.

Stories and photos link to each other, so no order of writing them is safe. Instead each new page first gets
a stub, which has no links. The real pages then replace the stubs, and only after that do the pages that
readers can already reach change. Deleting pages takes the same steps in reverse.
"""

import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.ownership import STUB_PAGE, Ownership, refuse
from newsblaster.site.staged_files import StagedFiles, stage
from newsblaster.store.disk import STAGING, measure_in_output
from newsblaster.store.manifest import sizes
from newsblaster.store.manifest.database import BuildManifest, BuildTarget


class StagedOutput:
    def __init__(self, config: Config, manifest: BuildManifest, is_whole: bool) -> None:
        """`is_whole` says that every target will be added, so any other file of the site is an orphan."""
        self._output, self._manifest, self._is_whole = config.output, manifest, is_whole
        self._ownership = Ownership(config, manifest)
        self._staging = config.output / STAGING
        self._rendered: set[str] = set()
        self._new: dict[str, str] = {}  # staged files, by the path that each is to have
        self._changed: dict[str, str] = {}
        self._unrecorded: set[str] = set()  # the changed files that their target did not have before
        self._dropped_files: dict[BuildTarget, set[str]] = {}
        self._dropped_dependencies: dict[BuildTarget, set[str]] = {}

    def __enter__(self) -> Self:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            shutil.rmtree(self._staging, ignore_errors=True)

    def add(self, target: BuildTarget, staged: StagedFiles) -> None:
        recorded = set(self._manifest.get_files(target))
        if dropped := recorded.difference(staged.paths):
            self._dropped_files[target] = dropped
        depended_on = set(self._manifest.get_dependencies(target))
        if dropped := depended_on - staged.dependencies:
            self._dropped_dependencies[target] = dropped
        self._manifest.record_target(target, set(staged.paths) - recorded, staged.dependencies - depended_on)
        self._rendered.update(staged.paths)
        self._new |= staged.new
        self._changed |= staged.changed
        self._unrecorded |= staged.changed.keys() - recorded

    def check(self) -> None:
        """Refuses a build that would overwrite a user's file, or needs a folder in the place of one."""
        self._ownership.check(self._unrecorded)
        refuse(self._output, [path for path in _list_folders(self._new) if (self._output / path).is_file()])

    def commit(self, stamp: str) -> int:
        """Moves the staged files into the output, deletes obsolete ones, and returns the number written."""
        for folder in {path.rpartition("/")[0] for path in (*self._new, paths.STAMP)}:
            (self._output / folder).mkdir(parents=True, exist_ok=True)
        new_pages = {path: staged for path, staged in self._new.items() if _is_page(path)}
        new_files = {path: staged for path, staged in self._new.items() if not _is_page(path)}
        self._write_stubs(new_pages)
        for batch in new_files, new_pages, self._changed:
            for path, staged in batch.items():
                self._move_to_output(path, staged)
        obsolete = {path for dropped in self._dropped_files.values() for path in dropped}
        self._delete(obsolete | self._ownership.find_orphans() if self._is_whole else obsolete)
        # Each build has a token of its own, by which the next notices that either folder has been restored.
        generation = secrets.token_hex(8)
        with self._manifest.transaction():
            self._record_sizes(self._rendered | obsolete)
            self._manifest.mark_clean(generation, self._dropped_files, self._dropped_dependencies)
            self._move_to_output(paths.STAMP, stage(self._output, f"{stamp} {generation}".encode()))
        self._staging.rmdir()
        return len(self._new) + len(self._changed)

    def _record_sizes(self, files: set[str]) -> None:
        if self._is_whole:
            sizes.clear_output(self._manifest)
        touched = sorted(files | _list_folders(files))
        sizes.save_output(self._manifest, {path: measure_in_output(self._output, path) for path in touched})

    def _delete(self, obsolete: set[str]) -> None:
        self._write_stubs(page for page in obsolete if _is_page(page) and (self._output / page).exists())
        for path in sorted(obsolete, key=_is_page):
            (self._output / path).unlink(missing_ok=True)
        for folder in sorted(_list_folders(obsolete), reverse=True):
            with suppress(OSError):  # the folder is not empty
                (self._output / folder).rmdir()

    def _write_stubs(self, pages: Iterable[str]) -> None:
        """Links the pages to one file, which costs the disk far less than a file for each."""
        stub = self._staging / stage(self._output, STUB_PAGE)
        for page in pages:
            self._move_to_output(page, stage(self._output, stub))
        stub.unlink()

    def _move_to_output(self, path: str, staged: str) -> None:
        (self._staging / staged).replace(self._output / path)


def _is_page(path: str) -> bool:
    return path.endswith(".html")


def _list_folders(files: Iterable[str]) -> set[str]:
    """Returns the folders that lead to the files."""
    parents = {path.rpartition("/")[0] for path in files} - {""}
    return parents | _list_folders(parents) if parents else parents
