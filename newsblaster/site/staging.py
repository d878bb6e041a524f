"""Holds new files aside until all are ready, then releases them so that no link is ever dead.

Stories and photos link to each other, so no order of writing them would do. Instead each new page first
gets a stand-in, which has no links. The real ones then replace the stand-ins, and only after that do the
pages that readers can already reach change. Pages leave the same way, backwards.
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
STAND_IN = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="robots" content="noindex">
<meta http-equiv="refresh" content="5"><title>One moment</title><p>This page is being published.</p></html>
"""


class StagedOutput:
    def __init__(self, output: Path, manifest: BuildManifest) -> None:
        self._output, self._ledger = output, manifest
        self._staging = output / STAGING
        self._numbers = count()
        self._new: dict[str, str] = {}  # staged files, by the path that each is to have
        self._changed: dict[str, str] = {}
        self._dropped_files: dict[BuildTarget, set[str]] = {}
        self._dropped_mentions: dict[BuildTarget, set[str]] = {}

    def __enter__(self) -> Self:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            shutil.rmtree(self._staging, ignore_errors=True)

    def add(self, unit: BuildTarget, sheets: RenderedFiles) -> None:
        if dropped := set(self._ledger.files_of(unit)) - sheets.files.keys():
            self._dropped_files[unit] = dropped
        if dropped := set(self._ledger.mentions_of(unit)) - sheets.mentions:
            self._dropped_mentions[unit] = dropped
        self._ledger.intend(unit, sheets.files, sheets.mentions)
        for path, content in sheets.files.items():
            target = self._output / path
            if not target.exists() or _holds(target, STAND_IN):
                self._new[path] = self._stage(content)
            elif not _holds(target, content):
                self._changed[path] = self._stage(content)

    def release(self, stamp: str) -> int:
        """Gives the number of files written."""
        for folder in {path.rpartition("/")[0] for path in (*self._new, paths.STAMP)}:
            (self._output / folder).mkdir(parents=True, exist_ok=True)
        new_pages = {path: staged for path, staged in self._new.items() if _is_page(path)}
        new_files = {path: staged for path, staged in self._new.items() if not _is_page(path)}
        for page in new_pages:
            self._put(page, self._stage(STAND_IN))
        for batch in new_files, new_pages, self._changed:
            for path, staged in batch.items():
                self._put(path, staged)
        self._delete({path for dropped in self._dropped_files.values() for path in dropped})
        self._put(paths.STAMP, self._stage(f"{stamp} {self._ledger.generation()}".encode()))
        self._ledger.settle(self._dropped_files, self._dropped_mentions)
        self._staging.rmdir()
        return len(self._new) + len(self._changed)

    def _delete(self, doomed: set[str]) -> None:
        for page in filter(_is_page, doomed):
            if (self._output / page).exists():
                self._put(page, self._stage(STAND_IN))
        for path in sorted(doomed, key=_is_page):
            (self._output / path).unlink(missing_ok=True)
        for folder in sorted({folder for path in doomed for folder in Path(path).parents[:-1]}, reverse=True):
            with suppress(OSError):  # it is not empty
                (self._output / folder).rmdir()

    def _stage(self, content: bytes | Path) -> str:
        staged = self._staging / str(next(self._numbers))
        if isinstance(content, bytes):
            staged.write_bytes(content)
        else:
            try:
                os.link(content, staged)  # a picture then takes its room once
            except OSError:
                shutil.copy2(content, staged)
        return staged.name

    def _put(self, path: str, staged: str) -> None:
        (self._staging / staged).replace(self._output / path)


def _is_page(path: str) -> bool:
    return path.endswith(".html")


def _holds(file: Path, content: bytes | Path) -> bool:
    if isinstance(content, Path):
        return filecmp.cmp(file, content)
    return file.stat().st_size == len(content) and file.read_bytes() == content
