"""The application, which wires the crawler to the pipeline and publishes what comes of them."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from newsblaster.api import ArchiveReader


def open(folder: str | PathLike[str] = ".") -> "ArchiveReader":
    """Opens a site's archive for reading, given the folder of its config.toml, or a config file."""
    from newsblaster.api import ArchiveReader

    return ArchiveReader(folder)
