"""Writes the rendered files that differ from the output into its staging folder. Any process may do so."""

import filecmp
import os
import secrets
import shutil
from pathlib import Path
from typing import NamedTuple

from newsblaster.site.context import RenderedFiles
from newsblaster.site.ownership import STUB_PAGE
from newsblaster.store.disk import STAGING


class StagedFiles(NamedTuple):
    """What became of a target's files. `new` and `changed` map their paths to names in the staging folder."""

    paths: list[str]
    dependencies: set[str]
    new: dict[str, str]
    changed: dict[str, str]


def stage_files(output: Path, rendered: RenderedFiles) -> StagedFiles:
    staged = StagedFiles(list(rendered.files), rendered.dependencies, {}, {})
    for path, content in rendered.files.items():
        file = output / path
        if not file.exists() or _has_content(file, STUB_PAGE):
            staged.new[path] = stage(output, content)
        elif not _has_content(file, content):
            staged.changed[path] = stage(output, content)
    return staged


def stage(output: Path, content: bytes | Path) -> str:
    """Returns the name of a new file in the staging folder."""
    staged = output.joinpath(STAGING, name := secrets.token_hex(10))
    if isinstance(content, bytes):
        staged.write_bytes(content)
    else:
        try:
            os.link(content, staged)  # a thumbnail then takes disk space only once
        except OSError:
            shutil.copy2(content, staged)
    return name


def _has_content(file: Path, content: bytes | Path) -> bool:
    if isinstance(content, Path):
        return filecmp.cmp(file, content)
    return file.stat().st_size == len(content) and file.read_bytes() == content
