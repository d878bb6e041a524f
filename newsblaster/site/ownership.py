"""Tells the site's own files from a user's in the output, which are neither overwritten nor deleted."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.site import paths
from newsblaster.store.disk import read_stamp
from newsblaster.store.manifest.database import BuildManifest, open_manifest

STUB_PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="robots" content="noindex">
<meta http-equiv="refresh" content="5"><title>One moment</title><p>This page is being published.</p></html>
"""
PAGE_MARK = re.compile(rb'<html [^>]*data-root="(\.\./)*"')
FEED_MARK = b"<id>urn:uuid:"
HEAD_SIZE = 2000  # bytes, within which a file has its mark
MAX_NAMED_FILES = 5

# The paths that come and go with the archive. Of these, the data files have names that no user would choose.
DATA_PATH = re.compile(
    r"pictures/[0-9a-f]{2}/p[0-9a-f]{15}-(small|large)\.webp|photos/(.+/)?pages\.json"
    r"|editions/\d{4}-\d\d-\d\d/edition\.json|search/\d+/(.+\.pf_\w+|wasm\.\w+\.pagefind|pagefind[\w-]*\.js(on)?)"
)
MARKED_PATH = re.compile(
    r"(story/\d+|photo/p[0-9a-f]{15}|(editions/\d{4}-\d\d-\d\d|photos|person|place|sections)/.+)\.html"
    r"|(sections|follow)/.+\.xml"
)
FIXED_PATHS = (
    *(paths.FRONT, paths.FOLLOWING, paths.SETTINGS, paths.NAMES, paths.THEMES, "outlets.html", "search.html"),
    *(paths.feed(), paths.OFFLINE, paths.SERVICE_WORKER, "edition.json", "editions/index.html"),
    *(paths.STAMP, "assets/site.css", "assets/site.js", "assets/icon.svg", "photos/index.html"),
)


def check_output(config: Config) -> None:
    """Refuses early an output in which publishing would soon meet a user's file."""
    config.check_folders()
    if present := [path for path in FIXED_PATHS if (config.output / path).exists()]:
        config.data.mkdir(exist_ok=True)
        with open_manifest(config.data) as manifest:
            # Publishing has checked the rest of an output that it wrote last.
            is_current = manifest.generation() == read_stamp(config.output)[1]
            Ownership(config, manifest).check(() if is_current else manifest.find_unrecorded(present))


class Ownership:
    def __init__(self, config: Config, manifest: BuildManifest) -> None:
        self._output, self._manifest = config.output, manifest
        self._has_own_templates = bool(config.site.templates)  # whose pages may lack the mark
        token = read_stamp(config.output)[1]
        is_site = bool(re.fullmatch("[0-9a-f]{16}", token)) or self._has_mark(paths.FRONT)
        # The output is a site whose manifest was lost or replaced, so it has files that are not on record.
        self._is_inherited = is_site and token != manifest.generation()

    def check(self, unrecorded: Collection[str]) -> None:
        """Refuses to overwrite a user's file among these, or a front page that a user has replaced."""
        foreign = {path for path in unrecorded if not self._is_ours(path)}
        front = self._output / paths.FRONT
        if not self._has_own_templates and front.is_file() and front.stat().st_size:
            foreign.update(() if self._has_mark(paths.FRONT) else [paths.FRONT])
        refuse(self._output, foreign)

    def find_orphans(self) -> set[str]:
        """Returns the files of an earlier build that the manifest does not know."""
        candidates = (path for path in _walk(self._output) if _is_generated_path(path))
        unrecorded = self._manifest.find_unrecorded(candidates)
        return {path for path in unrecorded if self._is_ours(path)}

    def _is_ours(self, path: str) -> bool:
        if not (self._output / path).is_file():
            return False
        if path.endswith((".html", ".xml")):
            return self._has_mark(path) or (self._is_inherited and self._has_own_templates)
        return self._is_inherited or bool(DATA_PATH.fullmatch(path))

    def _has_mark(self, path: str) -> bool:
        if not (self._output / path).is_file():
            return False
        with (self._output / path).open("rb") as file:
            head = file.read(HEAD_SIZE)
        return (
            FEED_MARK in head if path.endswith(".xml") else head == STUB_PAGE or bool(PAGE_MARK.search(head))
        )


def refuse(output: Path, foreign: Collection[str]) -> None:
    if foreign:
        named = ", ".join(str(output / path) for path in sorted(foreign)[:MAX_NAMED_FILES])
        more = f" and {len(foreign) - MAX_NAMED_FILES:,} more" * (len(foreign) > MAX_NAMED_FILES)
        raise InputError(
            f"Publishing would overwrite what Newsblaster did not write: {named}{more}. Move that away, or "
            "put the config in another folder. The site stays as it was."
        )


def _is_generated_path(path: str) -> bool:
    return bool(DATA_PATH.fullmatch(path) or MARKED_PATH.fullmatch(path))


def _walk(output: Path) -> Iterator[str]:
    for folder, subfolders, files in os.walk(output):
        subfolders[:] = (name for name in subfolders if not name.startswith("."))
        prefix = f"{Path(folder).relative_to(output).as_posix()}/".removeprefix("./")
        yield from (prefix + name for name in files)
