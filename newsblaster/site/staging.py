"""Stages rendered files until all are ready, then moves them into the output so that no link is ever dead.

Stories and photos link to each other, so no order of writing them is safe. Instead each new page first gets
a stub, which has no links. The real pages then replace the stubs, and only after that do the pages that
readers can already reach change. Deleting pages takes the same steps in reverse.
"""

import filecmp
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

from newsblaster.site import paths
from newsblaster.site.context import RenderedFiles
from newsblaster.store.manifest.database import BuildManifest, BuildTarget

STAGING = ".staging"
STUB_PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="robots" content="noindex">
<meta http-equiv="refresh" content="5"><title>One moment</title><p>This page is being published.</p></html>
"""


class StagedOutput:
    def __init__(self, output: Path, manifest: BuildManifest) -> None:
        self._output, self._manifest = output, manifest
        self._staging = output / STAGING
        self._numbers = count()
        self._new: dict[str, str] = {}  # staged files, by the path that each is to have
        self._changed: dict[str, str] = {}
        self._dropped_files: dict[BuildTarget, set[str]] = {}
        self._dropped_dependencies: dict[BuildTarget, set[str]] = {}

    def __enter__(self) -> Self:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            shutil.rmtree(self._staging, ignore_errors=True)

    def add(self, target: BuildTarget, rendered: RenderedFiles) -> None:
        if dropped := set(self._manifest.get_files(target)) - rendered.files.keys():
            self._dropped_files[target] = dropped
        if dropped := set(self._manifest.get_dependencies(target)) - rendered.dependencies:
            self._dropped_dependencies[target] = dropped
        self._manifest.record_target(target, rendered.files, rendered.dependencies)
        for path, content in rendered.files.items():
            file = self._output / path
            if not file.exists() or _has_content(file, STUB_PAGE):
                self._new[path] = self._stage(content)
            elif not _has_content(file, content):
                self._changed[path] = self._stage(content)

    def commit(self, stamp: str) -> int:
        """Moves the staged files into the output, deletes obsolete ones, and returns the number written."""
        for folder in {path.rpartition("/")[0] for path in (*self._new, paths.STAMP)}:
            (self._output / folder).mkdir(parents=True, exist_ok=True)
        new_pages = {path: staged for path, staged in self._new.items() if _is_page(path)}
        new_files = {path: staged for path, staged in self._new.items() if not _is_page(path)}
        for page in new_pages:
            self._move_to_output(page, self._stage(STUB_PAGE))
        for batch in new_files, new_pages, self._changed:
            for path, staged in batch.items():
                self._move_to_output(path, staged)
        self._delete({path for dropped in self._dropped_files.values() for path in dropped})
        self._move_to_output(paths.STAMP, self._stage(f"{stamp} {self._manifest.generation()}".encode()))
        self._manifest.mark_clean(self._dropped_files, self._dropped_dependencies)
        self._staging.rmdir()
        return len(self._new) + len(self._changed)

    def _delete(self, obsolete: set[str]) -> None:
        for page in filter(_is_page, obsolete):
            if (self._output / page).exists():
                self._move_to_output(page, self._stage(STUB_PAGE))
        for path in sorted(obsolete, key=_is_page):
            (self._output / path).unlink(missing_ok=True)
        folders = {folder for path in obsolete for folder in Path(path).parents[:-1]}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # the folder is not empty
                (self._output / folder).rmdir()

    def _stage(self, content: bytes | Path) -> str:
        staged = self._staging / str(next(self._numbers))
        if isinstance(content, bytes):
            staged.write_bytes(content)
        else:
            try:
                os.link(content, staged)  # a thumbnail then takes disk space only once
            except OSError:
                shutil.copy2(content, staged)
        return staged.name

    def _move_to_output(self, path: str, staged: str) -> None:
        (self._staging / staged).replace(self._output / path)


def _is_page(path: str) -> bool:
    return path.endswith(".html")


def _has_content(file: Path, content: bytes | Path) -> bool:
    if isinstance(content, Path):
        return filecmp.cmp(file, content)
    return file.stat().st_size == len(content) and file.read_bytes() == content
