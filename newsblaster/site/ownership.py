"""Tells the site's own files from a user's in the output, which are neither overwritten nor deleted."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.site import paths
from newsblaster.store.disk import read_stamp
from newsblaster.store.manifest.database import MANIFEST_FILE, BuildManifest

STUB_PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="robots" content="noindex">
<meta http-equiv="refresh" content="5"><title>One moment</title><p>This page is being published.</p></html>
"""
PAGE_MARK = re.compile(rb'<html [^>]*data-root="(\.\./)*"')
FEED_MARK = b"<id>urn:uuid:"
MARKED_SUFFIXES = ".html", ".xml"
HEAD_SIZE = 2000  # bytes, within which a file has its mark
MAX_NAMED_FILES = 5
OWN_TEMPLATES = "-templates"  # in the stamp of a site that has them

# The paths that come and go with the archive. Of these, the data files have names that no user would choose.
DATA_PATH = re.compile(
    r"pictures/[0-9a-f]{2}/p[0-9a-f]{15}-(small|large)\.webp|photos/(.+/)?pages\.json"
    r"|editions/\d{4}-\d\d-\d\d/edition\.json|search/\d+/(.+\.pf_\w+|wasm\.\w+\.pagefind|pagefind[\w-]*\.js(on)?)"
)
ITEM_PATH = re.compile(r"(story/\d+|photo/p[0-9a-f]{15}|editions/\d{4}-\d\d-\d\d/.+)\.html")
# A user may well choose one of these names, so only a mark makes such a file an orphan.
LISTING_PATH = re.compile(r"(photos|person|place|sections)/.+\.html|(sections|follow)/.+\.xml")
FIXED_PATHS = (
    *(paths.FRONT, paths.FOLLOWING, paths.SETTINGS, paths.NAMES, paths.THEMES, "outlets.html", "search.html"),
    *(paths.feed(), paths.OFFLINE, paths.SERVICE_WORKER, "edition.json", "editions/index.html"),
    *(paths.STAMP, "assets/site.css", "assets/site.js", "assets/icon.svg", "photos/index.html"),
)


def check_output(config: Config) -> None:
    """Refuses early an output in which publishing would meet a user's file. This reads no database."""
    config.check_folders()
    output = config.output
    is_unused = not (_is_site(output) or (config.data / MANIFEST_FILE).exists())
    present = (path for path in FIXED_PATHS if (output / path).exists())
    refuse(output, [path for path in present if is_unused or _is_users_page(config, path)])


class Ownership:
    def __init__(self, config: Config, manifest: BuildManifest) -> None:
        self._config, self._output, self._manifest = config, config.output, manifest
        # The output is a site whose manifest was lost or replaced, so it has files that are not on record.
        self._is_inherited = _is_site(self._output) and read_stamp(self._output)[1] != manifest.generation()

    def check(self, unrecorded: Collection[str]) -> None:
        """Refuses to overwrite a user's file among these, or a main page that a user has replaced."""
        foreign = {path for path in unrecorded if not self._is_ours(path)}
        refuse(self._output, foreign.union(p for p in FIXED_PATHS if _is_users_page(self._config, p)))

    def find_orphans(self) -> set[str]:
        """Returns the files of an earlier build that the manifest does not know."""
        candidates = (path for path in _walk(self._output) if _is_generated_path(path))
        return {
            path
            for path in self._manifest.find_unrecorded(candidates)
            if (_has_mark(self._output / path) if LISTING_PATH.fullmatch(path) else self._is_ours(path))
        }

    def _is_ours(self, path: str) -> bool:
        if not (file := self._output / path).is_file():
            return False
        if path.endswith(MARKED_SUFFIXES):
            return _has_mark(file) or (self._is_inherited and _may_lack_marks(self._config))
        return self._is_inherited or bool(DATA_PATH.fullmatch(path))


def _is_site(output: Path) -> bool:
    return bool(re.fullmatch("[0-9a-f]{16}", read_stamp(output)[1])) or _has_mark(output / paths.FRONT)


def _may_lack_marks(config: Config) -> bool:
    """Returns whether the site is, or last was, rendered from a user's templates."""
    return bool(config.site.templates) or OWN_TEMPLATES in read_stamp(config.output)[0]


def _is_users_page(config: Config, path: str) -> bool:
    """Returns whether a page or a feed is surely a user's."""
    file = config.output / path
    if _may_lack_marks(config) or not path.endswith(MARKED_SUFFIXES) or not file.is_file():
        return False
    return file.stat().st_size > 0 and not _has_mark(file)  # a power cut can leave one of ours empty


def _has_mark(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        head = opened.read(HEAD_SIZE)
    return FEED_MARK in head if file.suffix == ".xml" else head == STUB_PAGE or bool(PAGE_MARK.search(head))


def refuse(output: Path, foreign: Collection[str]) -> None:
    if foreign:
        named = ", ".join(str(output / path) for path in sorted(foreign)[:MAX_NAMED_FILES])
        more = f" and {len(foreign) - MAX_NAMED_FILES:,} more" * (len(foreign) > MAX_NAMED_FILES)
        raise InputError(
            f"Publishing would overwrite what Newsblaster did not write: {named}{more}. Move that away, or "
            "put the config in another folder. The site stays as it was."
        )


def _is_generated_path(path: str) -> bool:
    return any(pattern.fullmatch(path) for pattern in (DATA_PATH, ITEM_PATH, LISTING_PATH))


def _walk(output: Path) -> Iterator[str]:
    for folder, subfolders, files in os.walk(output):
        subfolders[:] = (name for name in subfolders if not name.startswith("."))
        prefix = f"{Path(folder).relative_to(output).as_posix()}/".removeprefix("./")
        yield from (prefix + name for name in files)
